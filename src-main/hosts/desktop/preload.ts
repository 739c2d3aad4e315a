import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { BRIDGE_NAME, CALL_CHANNEL, EVENT_CHANNEL, type Bridge, type HostEvent } from '../../api/bridge';

const bridge: Bridge = {
  call: (method, args) => ipcRenderer.invoke(CALL_CHANNEL, method, args),
  listen(listener) {
    ipcRenderer.on(EVENT_CHANNEL, (_sender, event: HostEvent) => listener(event));
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld(BRIDGE_NAME, bridge);
