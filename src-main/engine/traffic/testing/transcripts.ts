import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createEngine } from '../../engine';
import { ROOT, tempFolder } from '../../testing/folders';

export * from '../../../core/traffic/testing/rows';

/** An engine with no model, since traffic needs none. */
export async function openProject(
  dir = tempFolder({ 'CLAUDE.md': 'Help.' }),
  env = {},
  onActivity = (_activity) => {},
) {
  const engine = createEngine({
    env: { LOOPFOLD_HOME: tempFolder(), HOME: tempFolder(), ...env },
    events: { changed: () => {}, progress: () => {}, activity: onActivity },
    resourcesDir: join(ROOT, 'resources'),
  });
  onTestFinished(() => engine.close());
  await engine.loadProject(dir);
  return { engine, dir };
}
