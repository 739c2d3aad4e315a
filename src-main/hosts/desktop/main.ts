import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, dialog } from 'electron';
import { messageOf } from '../../core/problem';
import { createEngine } from '../../engine/engine';
import { eventsTo } from '../page/page-calls';
import { APP_ORIGIN, registerAppScheme, serveApp } from './app-protocol';
import { answerCalls, sendEvent } from './calls';
import { createDesktopApi } from './desktop-api';
import { findKeychain } from './keychain';
import { parseLaunch } from './launch';
import { trustSystemCertificates } from './system-certificates';
import { adoptUserPath } from './user-path';
import { createWindow } from './window';

const buildDir = fileURLToPath(new URL('..', import.meta.url));
const resourcesDir = join(buildDir, '../resources');

async function start(): Promise<void> {
  serveApp(join(buildDir, 'renderer'));
  const window = createWindow(buildDir, resourcesDir);

  if (app.isPackaged) await adoptUserPath(join(process.resourcesPath, 'bin'));
  const { close, unlockKey, ...engine } = createEngine({
    events: eventsTo((event) => sendEvent(window, event)),
    resourcesDir,
    env: process.env,
    watch: true,
    keychain: await findKeychain(),
  });
  await unlockKey();
  answerCalls(window, { ...engine, ...createDesktopApi(window, parseLaunch(process.argv, app.isPackaged)) });

  // Quitting waits for the engine, so that no MCP server outlives the window.
  app.once('will-quit', (event) => {
    event.preventDefault();
    void close().finally(() => app.exit());
  });
  // Closing the window also fails its load, and that is nothing to report.
  let isClosing = false;
  window.once('close', () => (isClosing = true));
  await window.loadURL(`${APP_ORIGIN}/index.html`).catch((error: unknown) => {
    if (!isClosing) throw error;
  });
  trustSystemCertificates();
}

if (process.env.LOOPFOLD_HOME) app.setPath('userData', resolve(process.env.LOOPFOLD_HOME, 'window'));
registerAppScheme();
app.on('window-all-closed', () => app.quit());
app
  .whenReady()
  .then(start)
  .catch((error: unknown) => {
    dialog.showErrorBox('Loopfold could not start', messageOf(error));
    app.exit(2);
  });
