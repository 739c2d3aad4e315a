import { ipcMain, type BrowserWindow } from 'electron';
import { CALL_CHANNEL, EVENT_CHANNEL, type HostEvent, type WindowApi } from '../../api/bridge';
import { answerFrom, refusal } from '../page/page-calls';
import { APP_ORIGIN } from './app-protocol';

/** Answers the window's own page, and no other frame. */
export function answerCalls(window: BrowserWindow, api: WindowApi): void {
  const answer = answerFrom(api);
  ipcMain.handle(CALL_CHANNEL, async ({ senderFrame }, name: string, args: unknown[]) => {
    const isOwnPage = senderFrame === window.webContents.mainFrame && senderFrame.origin === APP_ORIGIN;
    return JSON.stringify(isOwnPage ? await answer(name, args) : refusal(name));
  });
}

export function sendEvent(window: BrowserWindow, event: HostEvent): void {
  if (!window.isDestroyed()) window.webContents.send(EVENT_CHANNEL, event);
}
