import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Change } from '../../../core/changes/change';
import { editFrom } from '../../../core/changes/edit';
import { baselineOf, nextVariant, type Variant } from '../../../core/changes/plan';
import { scanFolder } from '../../workspace/scan';

export const SECRET = 'ghp_0123456789abcdefghij';

export function agentFile(name: string, fields = '', body = `You do the ${name} work.\n`) {
  return `---\nname: ${name}\ndescription: Use for ${name} work.\n${fields}---\n\n${body}`;
}

export const INLINE_SERVER = `mcpServers:\n  - tracker:\n      command: node\n      args: [tracker.js]\n      env:\n        TRACKER_TOKEN: ${SECRET}\n`;

/** An agent's name folds it, and a map of texts is an edit. */
type Shorthand = string | { write: Record<string, string | null>; title?: string } | Change;

export function variantOf(dir: string, ...steps: Shorthand[]): Variant {
  return steps.reduce<Variant>(
    (previous, step, index) => {
      const change: Change =
        typeof step === 'string'
          ? { kind: 'fold', agent: step }
          : 'write' in step
            ? editFrom(
                previous.project.tree,
                Object.entries(step.write).map(([path, text]) => ({ path, text })),
                step.title,
              )
            : step;
      const variant = nextVariant(previous, { id: `step-${index}`, change });
      if (variant.problem) throw new Error(variant.problem.message);
      return variant;
    },
    baselineOf(scanFolder(dir)),
  );
}

/** Every byte, mode, link and folder, apart from git's and Loopfold's own. */
export function snapshot(dir: string, folder = '', found: Record<string, string> = {}) {
  for (const name of readdirSync(join(dir, folder))) {
    if (name === '.git' || name === '.loopfold') continue;
    const path = folder ? `${folder}/${name}` : name;
    const stats = lstatSync(join(dir, path));
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) found[path] = `link ${readlinkSync(join(dir, path))}`;
    else if (stats.isFile()) found[path] = `${mode} ${readFileSync(join(dir, path), 'latin1')}`;
    else snapshot(dir, path, Object.assign(found, { [path]: `folder ${mode}` }));
  }
  return found;
}

export function git(dir: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Support Tools', '-c', 'user.email=tools@example.com'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', [...identity, ...args], { cwd: dir, env, encoding: 'utf8', stdio: 'pipe' });
}

export function commitAll(dir: string) {
  git(dir, 'init');
  git(dir, 'add', '.');
  git(dir, 'commit', '-m', 'Start');
}
