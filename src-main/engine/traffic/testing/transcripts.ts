import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sessionFiles } from '../../../core/traffic/testing/rows';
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

/** Enough for an import to count first and to use several threads. */
export function largeTraffic(conversations = 150) {
  const padding = ' word'.repeat(12_000);
  const sessions = Array.from({ length: conversations }, (_, index) =>
    sessionFiles(`s${index}`, ['a', 'b'], { padding }),
  );
  const replies = 7 * conversations;
  const tokens = { input: 10 * replies, output: 5 * replies, cacheWrite: 0, cacheRead: 100 * replies };
  return { logs: tempFolder(Object.assign({}, ...sessions)), conversations, tokens };
}
