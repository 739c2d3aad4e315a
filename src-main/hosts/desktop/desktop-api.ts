import { dialog, shell, type BrowserWindow, type OpenDialogOptions } from 'electron';
import type { DesktopApi, Launch } from '../../api/bridge';

export function createDesktopApi(window: BrowserWindow, launch: Launch): DesktopApi {
  async function pick(options: OpenDialogOptions): Promise<string | null> {
    return (await dialog.showOpenDialog(window, options)).filePaths[0] ?? null;
  }

  return {
    getLaunch: async () => launch,
    pickFolder: (title) => pick({ title, properties: ['openDirectory', 'createDirectory'] }),
    pickFile: (title) => pick({ title, properties: ['openFile'] }),
    pickSavePath: async (defaultPath) => (await dialog.showSaveDialog(window, { defaultPath })).filePath || null,
    showInFolder: async (path) => shell.showItemInFolder(path),
  };
}
