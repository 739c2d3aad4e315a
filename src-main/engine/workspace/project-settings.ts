import { join } from 'node:path';
import { z } from 'zod';
import { readStored } from '../stored-json';
import { STATE_FOLDER } from './state-folder';

const projectSettingsSchema = z.strictObject({
  budgets: z
    .strictObject({
      turns: z.int().positive().default(60),
      tokens: z.int().positive().default(3_000_000),
      costUsd: z.number().positive().default(3),
      outputTokens: z.int().positive().default(8192),
    })
    .prefault({}),
});

/** How runs are made. They are the same on both sides of a comparison, and part of every run's key. */
export type ProjectSettings = z.output<typeof projectSettingsSchema>;

export function readProjectSettings(dir: string): ProjectSettings {
  return readStored(join(dir, STATE_FOLDER, 'settings.json'), projectSettingsSchema);
}
