import { join } from 'node:path';
import { BrowserWindow, Menu, nativeTheme } from 'electron';
import { rememberPlace } from './window-state';

export function createWindow(buildDir: string, resourcesDir: string): BrowserWindow {
  // The page sends its menus once it has loaded. Until then, Electron's own would offer its developer tools.
  Menu.setApplicationMenu(null);
  const window = new BrowserWindow({
    title: 'Loopfold',
    width: 1440,
    height: 900,
    minWidth: 960,
    minHeight: 620,
    useContentSize: true,
    show: false,
    autoHideMenuBar: true,
    icon: join(resourcesDir, 'icons/icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0f1115' : '#f6f7f9',
    webPreferences: {
      preload: join(buildDir, 'preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // Chromium would download its dictionaries.
      spellcheck: false,
    },
  });

  const { webContents } = window;
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-navigate', (event) => event.preventDefault());
  webContents.session.setPermissionCheckHandler(() => false);
  webContents.session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  rememberPlace(window);
  window.show();
  return window;
}
