import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { _electron, type ElectronApplication } from '@playwright/test';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Starts the built app with its own settings, and with no key or endpoint but those given. */
export function launchElectron(
  home: string,
  args: string[],
  env: Record<string, string> = {},
): Promise<ElectronApplication> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(ANTHROPIC_|LOOPFOLD_|ELECTRON_RUN_AS_NODE)/.test(name),
  );
  return _electron.launch({
    // The password store keeps test keys out of a developer's own keyring.
    args: [ROOT, ...args, '--password-store=basic', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
    env: { ...(Object.fromEntries(inherited) as Record<string, string>), LOOPFOLD_HOME: home, ...env },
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
