import { delimiter } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

const LONGEST_WAIT_MS = 3000;

/**
 * What only the inherited PATH has, such as an active virtual environment, stays first. The rest takes the login
 * shell's order, so that Homebrew's Python comes before the system's. The app's own programs are the last resort.
 */
export function mergePaths(inherited: string, login: string, ownPrograms: string): string {
  const loginFolders = login.split(delimiter);
  const added = inherited.split(delimiter).filter((folder) => !loginFolders.includes(folder));
  const others = [...added, ...loginFolders].filter((folder) => folder !== '' && folder !== ownPrograms);
  return [...new Set(others), ownPrograms].join(delimiter);
}

/** An app started from the Dock or a launcher inherits a bare PATH, without the user's `npx` and `uvx`. */
export async function adoptUserPath(ownPrograms: string): Promise<void> {
  const inherited = process.env.PATH ?? '';
  const { shellPath } = await import('shell-path');
  const adopt = (login = ''): void => void (process.env.PATH = mergePaths(inherited, login, ownPrograms));
  const asked = shellPath();
  adopt();
  // A slow shell profile does not hold up the window: its answer is taken whenever it comes.
  await Promise.race([asked.then(adopt), delay(LONGEST_WAIT_MS, undefined, { ref: false })]);
}
