import { writeFile } from 'atomically';
import { clipboard, dialog, Notification, shell, type BrowserWindow, type OpenDialogOptions } from 'electron';
import type { DesktopApi, Launch } from '../../api/bridge';
import { createMenus } from './menus';

export function createDesktopApi(window: BrowserWindow, launch: Launch): DesktopApi {
  const showMenus = createMenus(window);
  // Held, since a notification that has been collected no longer reports its click.
  let notification: Notification | undefined;

  async function pick(options: OpenDialogOptions): Promise<string | null> {
    return (await dialog.showOpenDialog(window, options)).filePaths[0] ?? null;
  }

  async function pickSavePath(defaultPath: string): Promise<string | null> {
    return (await dialog.showSaveDialog(window, { defaultPath })).filePath || null;
  }

  return {
    getLaunch: async () => launch,
    pickFolder: (title) => pick({ title, properties: ['openDirectory', 'createDirectory'] }),
    pickFile: (title) => pick({ title, properties: ['openFile'] }),
    pickSavePath,
    async saveText(suggestedName, text) {
      const path = await pickSavePath(suggestedName);
      if (path) await writeFile(path, text);
      return path !== null;
    },
    showInFolder: async (path) => shell.showItemInFolder(path),
    copyText: async (text) => clipboard.writeText(text),
    async notify(title, body) {
      notification = new Notification({ title, body }).on('click', () => window.show());
      notification.show();
      window.flashFrame(true);
      window.once('focus', () => window.flashFrame(false));
    },
    setMenus: async (menus) => showMenus(menus),
  };
}
