import { join } from 'node:path';
import type { z } from 'zod';
import { loopSettingsSchema } from '../../core/loop/settings';
import { readStored } from '../stored-json';
import { STATE_FOLDER } from './state-folder';

export const SETTINGS_PATH = `${STATE_FOLDER}/settings.json`;

const projectSettingsSchema = loopSettingsSchema;

/** How runs are made. They are the same on both sides of a comparison, and part of every run's key. */
export type ProjectSettings = z.output<typeof projectSettingsSchema>;

export function readProjectSettings(dir: string): ProjectSettings {
  return readStored(join(dir, SETTINGS_PATH), projectSettingsSchema);
}
