import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Problem } from '../../../core/problem';

const PACKAGE = '@anthropic-ai/claude-agent-sdk';

export interface InstalledSdk {
  entry: string;
  version: string;
}

/** Looks beside Loopfold and in the user's own folder, but never in a project, whose code nobody has trusted yet. */
export function findAgentSdk(home: string, own = dirname(fileURLToPath(import.meta.url))): InstalledSdk | null {
  try {
    const entry = createRequire(import.meta.url).resolve(PACKAGE, { paths: [own, home] });
    const { version } = JSON.parse(readFileSync(join(dirname(entry), 'package.json'), 'utf8')) as InstalledSdk;
    return { entry, version };
  } catch {
    return null;
  }
}

export function sdkMissing(home: string): Problem {
  return {
    code: 'no-agent-sdk',
    message: 'The claude-code runner needs the Claude Agent SDK, which is not installed.',
    nextStep: `Add it with \`npm install --prefix "${home}" ${PACKAGE}\`, or use the built-in runner.`,
  };
}
