import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type FileTree, textAt } from '../../core/project/tree';
import { withLineEnding } from '../../core/text';

const SAMPLE = join('samples', 'support-desk');
const SDK_SAMPLE = join('samples', 'release-desk');
/** The scripted model knows these tools and records, and nothing else. */
const SIGNATURE = ['servers/shop.ts', 'servers/shop/records.ts', 'servers/devices.ts'];

/** True of any copy of the sample, however its agents have been changed. */
export function isSample(tree: FileTree, resourcesDir: string): boolean {
  return SIGNATURE.every((path) => {
    const text = textAt(tree, path);
    return text !== undefined && withLineEnding(text, '\n') === readFileSync(join(resourcesDir, SAMPLE, path), 'utf8');
  });
}

/** The user's own copy, which keeps its plan and runs between visits. Its servers are always this version's. */
export function copySample(resourcesDir: string, home: string, reset: boolean): string {
  const [source, target] = [join(resourcesDir, SAMPLE), join(home, SAMPLE)];
  if (reset) rmSync(target, { recursive: true, force: true });
  const part = existsSync(target) ? 'servers' : '';
  const filter = (path: string): boolean => !/\.loopfold[\\/](?!tasks\.yaml$)/.test(path.slice(source.length));
  cpSync(join(source, part), join(target, part), { recursive: true, filter });
  return target;
}

/** The user's own copy of the sample whose agents are defined in code. */
export function copySdkSample(resourcesDir: string, home: string): string {
  const target = join(home, SDK_SAMPLE);
  if (!existsSync(target)) cpSync(join(resourcesDir, SDK_SAMPLE), target, { recursive: true });
  return target;
}
