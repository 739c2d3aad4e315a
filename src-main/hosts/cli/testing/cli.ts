import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { ROOT, tempFolder } from '../../../engine/testing/folders';
import { KEY } from '../../../engine/testing/harness';
import { startMessagesServer } from '../../../engine/testing/messages-server';

/** The built command line with a home of its own. With `serverOptions` it has a key and a Messages server on loopback. */
export async function openCli(serverOptions?) {
  const server = serverOptions && (await startMessagesServer({ key: KEY, ...serverOptions }));
  onTestFinished(() => server?.close());
  const home = tempFolder();
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: home,
    LOOPFOLD_HOME: home,
    ...(server && { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: server.url }),
  };

  function start(...args: string[]) {
    const child = spawn(process.execPath, [join(ROOT, 'out/main/cli.js'), ...args], {
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
      ([stdout, stderr, [code]]) => ({ stdout, stderr, code }),
    );
    return { child, ended };
  }
  const run = (...args: string[]) => start(...args).ended;
  async function json(...args: string[]) {
    const { stdout, code } = await run(...args, '--json');
    return { ...JSON.parse(stdout), code };
  }
  return { server, home, env, start, run, json };
}
