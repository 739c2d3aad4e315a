import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { _electron, type ElectronApplication } from '@playwright/test';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** The password store keeps test keys out of a developer's own keyring. */
export const CHROMIUM_FLAGS = [
  '--password-store=basic',
  '--lang=en-US',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** English whatever the machine speaks, and none of the developer's keys or settings. */
export function ownEnvironment(home: string): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(ANTHROPIC_|LOOPFOLD_|ELECTRON_RUN_AS_NODE)/.test(name),
  );
  return { ...(Object.fromEntries(inherited) as Record<string, string>), LOOPFOLD_HOME: home, LANGUAGE: 'en_US' };
}

/** Starts the built app with its own settings, and with no key or endpoint but those given. */
export function launchElectron(
  home: string,
  args: string[],
  env: Record<string, string> = {},
): Promise<ElectronApplication> {
  return _electron.launch({
    args: [ROOT, ...CHROMIUM_FLAGS, ...args],
    env: { ...ownEnvironment(home), ...env },
  });
}

export function writeFiles(dir: string, files: Record<string, string>): string {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}

export function agentFile(
  name: string,
  body = `You handle ${name} requests.`,
  description = `Handles ${name} requests.`,
): Record<string, string> {
  return {
    [`.claude/agents/${name}.md`]: `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\ntools: Read\n---\n${body}\n`,
  };
}
