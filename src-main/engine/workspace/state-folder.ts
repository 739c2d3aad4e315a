import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const STATE_FOLDER = '.loopfold';

const GIT_IGNORE = `# Runs and backups can hold customer data and secrets. The plan and tasks are worth committing.
runs.db*
undo/
private-tasks.yaml
*.lock
`;

/** Called before the first write, since opening a folder must leave no trace. */
export function ensureStateFolder(dir: string): string {
  const folder = join(dir, STATE_FOLDER);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, '.gitignore'))) writeFileSync(join(folder, '.gitignore'), GIT_IGNORE);
  return folder;
}
