import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { TrafficOffer } from '../../api/contract';
import { sum } from '../../core/collections';
import type { StoreFile } from '../store/store-file';
import { LONGEST_NAME, nameFor, placesOf } from './places';
import { filesUnder, importedFiles, subagentIdOf } from './sources';

function isTranscript(path: string, folder: string): boolean {
  return dirname(path) === folder ? path.endsWith('.jsonl') : subagentIdOf(path) !== undefined;
}

export async function findOffer(store: StoreFile, env: NodeJS.ProcessEnv): Promise<TrafficOffer> {
  const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  const projects = resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects');
  const places = placesOf(store.dir).map(nameFor);
  const belongs = (name: string): boolean =>
    places.some(
      (place) =>
        (place.length > LONGEST_NAME ? name.startsWith(`${place.slice(0, LONGEST_NAME)}-`) : name === place) ||
        // Claude Code removes its own worktrees, and keeps their transcripts.
        name.startsWith(`${place}--claude-worktrees-`),
    );
  const folders = (existsSync(projects) ? readdirSync(projects) : [])
    .filter(belongs)
    .map((name) => realpathSync(join(projects, name)));
  const offer: TrafficOffer = { folders: [], files: 0, bytes: 0 };
  if (folders.length === 0) return offer;
  const isImported = importedFiles(store, true);
  for (const folder of folders) {
    const files = (await filesUnder(folder)).filter((file) => isTranscript(file.path, folder) && !isImported(file));
    if (files.length > 0) offer.folders.push(folder);
    offer.files += files.length;
    offer.bytes += sum(files.map(({ size }) => size));
  }
  return offer;
}
