import { ipcMain, type BrowserWindow } from 'electron';
import { CALL_CHANNEL, type Reply, type WindowApi } from '../../api/bridge';
import { toProblem } from '../../core/problem';
import { APP_ORIGIN } from './app-protocol';

/** Answers the window's own page, and no other frame. */
export function answerCalls(window: BrowserWindow, api: WindowApi): void {
  const methods = new Map<string, (...args: unknown[]) => Promise<unknown>>(Object.entries(api));

  ipcMain.handle(CALL_CHANNEL, async ({ senderFrame }, name: string, args: unknown[]): Promise<Reply> => {
    try {
      const isOwnPage = senderFrame === window.webContents.mainFrame && senderFrame.origin === APP_ORIGIN;
      const method = methods.get(name);
      if (!isOwnPage || !method) throw new Error(`The call to ${name} was refused.`);
      return { ok: true, value: await method(...args) };
    } catch (error) {
      return { ok: false, problem: toProblem(error) };
    }
  });
}
