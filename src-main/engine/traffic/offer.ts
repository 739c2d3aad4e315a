import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import type { TrafficOffer } from '../../api/contract';
import { sum, unique } from '../../core/collections';
import type { StoreFile } from '../store/store-file';
import { filesUnder, importedFiles, subagentIdOf } from './sources';

/** Claude Code cuts a longer name here, and adds a hash. */
const LONGEST_NAME = 200;

function nameFor(folder: string): string {
  return folder.normalize('NFC').replace(/[^a-zA-Z0-9]/g, '-');
}

/** The path in one of git's one-line files. Git is not asked, since it can run commands that a repository names. */
function pointer(file: string): string | undefined {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  return resolve(
    dirname(file),
    readFileSync(file, 'utf8')
      .replace(/^gitdir:/, '')
      .trim(),
  );
}

/** The project's folder, and the same folder in each other worktree of its repository. */
function placesOf(dir: string): string[] {
  let root = dir;
  while (!existsSync(join(root, '.git'))) {
    if (dirname(root) === root) return [dir];
    root = dirname(root);
  }
  const own = pointer(join(root, '.git')) ?? join(root, '.git');
  const common = pointer(join(own, 'commondir')) ?? own;
  const list = join(common, 'worktrees');
  const linked = (existsSync(list) ? readdirSync(list) : []).flatMap(
    (name) => pointer(join(list, name, 'gitdir')) ?? [],
  );
  const markers = [...(/[/\\]\.git$/.test(common) ? [common] : []), ...linked];
  return unique([dir, ...markers.map((marker) => join(dirname(marker), relative(root, dir)))]);
}

function isTranscript(path: string, folder: string): boolean {
  return dirname(path) === folder ? path.endsWith('.jsonl') : subagentIdOf(path) !== undefined;
}

export async function findOffer(store: StoreFile, env: NodeJS.ProcessEnv): Promise<TrafficOffer> {
  const projects = resolve(env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), '.claude'), 'projects');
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
  const isImported = importedFiles(store);
  for (const folder of folders) {
    const files = (await filesUnder(folder)).filter((file) => isTranscript(file.path, folder) && !isImported(file));
    if (files.length > 0) offer.folders.push(folder);
    offer.files += files.length;
    offer.bytes += sum(files.map(({ size }) => size));
  }
  return offer;
}
