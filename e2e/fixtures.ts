import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect, type ElectronApplication } from '@playwright/test';
import {
  startMessagesServer,
  type MessagesServer,
  type MessagesServerOptions,
} from '../src-main/engine/testing/messages-server';
import { launchElectron, ROOT } from './launch';
import { LoopfoldWindow } from './loopfold-window';

export const KEY = 'sk-ant-window-test';

interface Fixtures {
  /** A folder that is deleted after the test. */
  scratch: string;
  /** A copy of the sample, as an ordinary project. */
  sampleCopy: string;
  /** Windows opened in one test share their settings, as after a restart. */
  open: (args?: string[], env?: Record<string, string>) => Promise<LoopfoldWindow>;
  /** Starts a Messages server on loopback. `env` points the app at it. */
  serve: (options?: MessagesServerOptions) => Promise<{ server: MessagesServer; env: Record<string, string> }>;
}

export const test = base.extend<Fixtures>({
  scratch: async ({}, use) => {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'loopfold-window-')));
    await use(scratch);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  },

  sampleCopy: async ({ scratch }, use) => {
    const dir = join(scratch, 'support-desk');
    cpSync(join(ROOT, 'resources/samples/support-desk'), dir, { recursive: true });
    await use(dir);
  },

  open: async ({ scratch }, use, testInfo) => {
    const apps: ElectronApplication[] = [];
    const pageErrors: string[] = [];
    await use(async (args = [], env = {}) => {
      const app = await launchElectron(join(scratch, 'home'), args, env);
      apps.push(app);
      const page = await app.firstWindow();
      page.setDefaultTimeout(20_000);
      page.on('pageerror', (error) => pageErrors.push(error.message));
      return new LoopfoldWindow(app, page);
    });
    for (const app of apps) {
      if (testInfo.status !== 'passed') await app.windows()[0]?.screenshot({ path: testInfo.outputPath('window.png') });
      await app.close();
    }
    expect(pageErrors).toEqual([]);
  },

  serve: async ({}, use) => {
    const servers: MessagesServer[] = [];
    await use(async (options) => {
      const server = await startMessagesServer({ key: KEY, ...options });
      servers.push(server);
      return { server, env: { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: KEY } };
    });
    await Promise.all(servers.map((server) => server.close()));
  },
});
