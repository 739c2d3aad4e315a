import { join } from 'node:path';
import { BrowserWindow, Menu, nativeTheme } from 'electron';

/** The roles give each platform its usual items, without which copy and paste do not work on macOS. */
function buildMenu(): Menu {
  return Menu.buildFromTemplate([
    { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
    { role: 'editMenu' },
    {
      label: 'View',
      submenu: [
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { type: 'separator' },
        { role: 'togglefullscreen' },
      ],
    },
    { role: 'windowMenu' },
  ]);
}

export function createWindow(buildDir: string, resourcesDir: string): BrowserWindow {
  Menu.setApplicationMenu(buildMenu());
  const window = new BrowserWindow({
    title: 'Loopfold',
    width: 1440,
    height: 900,
    minWidth: 960,
    minHeight: 620,
    useContentSize: true,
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
  return window;
}
