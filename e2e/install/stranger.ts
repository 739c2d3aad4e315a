import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, expect, type ElectronApplication } from '@playwright/test';
import { ROOT } from '../launch';
import { LoopfoldWindow } from '../loopfold-window';

/** Someone with an empty home folder, and with spaces and Chinese in every path. */
export class Stranger {
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;

  constructor(scratch: string) {
    this.home = join(scratch, '张 伟 (home)');
    const temporary = join(scratch, '临时 files');
    for (const folder of [this.home, temporary]) mkdirSync(folder);
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(ANTHROPIC_|LOOPFOLD_|ELECTRON_|XDG_\w+_HOME|npm_|FORCE_COLOR|NODE_OPTIONS)/i.test(name),
    );
    this.env = {
      ...Object.fromEntries(inherited),
      HOME: this.home,
      TMPDIR: temporary,
      LOOPFOLD_HOME: join(this.home, '设置 folder'),
    };
  }

  run(program: string, args: string[], env: NodeJS.ProcessEnv = {}) {
    return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
      const options = { cwd: this.home, env: { ...this.env, ...env }, maxBuffer: Infinity };
      execFile(program, args, options, (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
    });
  }

  async succeed(program: string, args: string[], env?: NodeJS.ProcessEnv) {
    const { code, stdout, stderr } = await this.run(program, args, env);
    expect(code, `${[program, ...args].join(' ')}\n${stdout}\n${stderr}`).toBe(0);
    return stdout;
  }

  copySample(packageDir: string, name: string) {
    const dir = join(this.home, name);
    cpSync(join(packageDir, 'resources/samples/support-desk'), dir, { recursive: true });
    return dir;
  }

  /** Runs a command that opens the window, until `use` is done with what the command has printed. */
  private async whileOpen(command: string[], env: NodeJS.ProcessEnv, use: (printed: () => string) => Promise<void>) {
    const child = spawn(command[0]!, command.slice(1), {
      cwd: this.home,
      env: { ...this.env, ...env },
      detached: true,
    });
    const closed = once(child, 'close');
    let printed = '';
    child.stdout.resume();
    child.stderr.on('data', (chunk) => (printed += chunk));
    try {
      await use(() => printed);
    } finally {
      if (child.exitCode === null) process.kill(-child.pid!);
      await closed;
    }
  }

  /** A folder is listed among the recent ones once the page has loaded and asked for it. */
  async expectWindowOn(dir: string, loopfold: string, env: NodeJS.ProcessEnv = {}) {
    const settings = join(this.env.LOOPFOLD_HOME!, 'settings.json');
    await this.whileOpen([loopfold, dir], env, (printed) =>
      expect
        .poll(() => (existsSync(settings) ? readFileSync(settings, 'utf8') : '') + printed(), { timeout: 60_000 })
        .toContain(JSON.stringify(dir)),
    );
  }

  /** Playwright's own launcher needs Node's inspector, which the package's fuses turn off. */
  async useWindow(command: string[], env: NodeJS.ProcessEnv, use: (window: LoopfoldWindow) => Promise<void>) {
    const flags = ['--remote-debugging-port=0', '--password-store=basic', '--use-mock-keychain'];
    if (process.getuid?.() === 0) flags.push('--no-sandbox');
    await this.whileOpen([...command, ...flags], env, async (printed) => {
      await expect.poll(printed).toMatch(/ws:\S+\s/);
      const browser = await chromium.connectOverCDP(/ws:\S+/.exec(printed())![0]);
      const context = browser.contexts()[0]!;
      const page = context.pages()[0] ?? (await context.waitForEvent('page'));
      page.setDefaultTimeout(30_000);
      await use(new LoopfoldWindow({} as ElectronApplication, page));
    });
  }
}

function filesIn(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(folder, path)).isFile())
    .toSorted();
}

/** Packers drop dot folders and git-ignored files unless they are told otherwise. */
export function expectComplete(packageDir: string) {
  expect(filesIn(join(packageDir, 'resources'))).toEqual(filesIn(join(ROOT, 'resources')));
  expect(readFileSync(join(packageDir, 'out/main/LICENSES.md'), 'utf8')).toContain('## commander');
  expect(readFileSync(join(packageDir, 'out/renderer/LICENSES.md'), 'utf8')).toContain('## react');
}
