import { writeFileSync } from 'atomically';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readStored, renderStored } from '../stored-json';
import { ensureStateFolder, STATE_FOLDER } from '../workspace/state-folder';

const FILE = 'autopilot.lock';
const schema = z.object({ trying: z.array(z.string()).default([]) });

/** The steps that Autopilot has put in the plan and not yet judged. After a kill, the next start takes them out. */
export function stepsOnTrial(dir: string): string[] {
  return readStored(join(dir, STATE_FOLDER, FILE), schema).trying;
}

export function recordTrial(dir: string, trying: string[]): void {
  if (trying.length === 0) rmSync(join(dir, STATE_FOLDER, FILE), { force: true });
  else writeFileSync(join(ensureStateFolder(dir), FILE), renderStored({ trying }));
}
