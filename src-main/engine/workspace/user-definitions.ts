import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { FileTree, TreeFile } from '../../core/project/tree';
import { isSameMap, scanFolder } from './scan';

const PLACE = '~/.claude';
const FOLDERS = ['agents', 'skills', 'commands'];

/** The user's own agents, skills and commands. The rest of that folder holds credentials and transcripts, and is not read. */
export function scanUserDefinitions(env: NodeJS.ProcessEnv, previous?: FileTree): FileTree {
  const home = env.CLAUDE_CONFIG_DIR || join(env.HOME ?? homedir(), '.claude');
  const files = new Map<string, TreeFile>();
  for (const folder of FOLDERS.filter((name) => existsSync(join(home, name)))) {
    const prefix = `${PLACE}/${folder}/`;
    const known = [...(previous?.files ?? [])].flatMap(([path, file]) =>
      path.startsWith(prefix) ? [[path.slice(prefix.length), file] as const] : [],
    );
    for (const [path, file] of scanFolder(join(home, folder), { files: new Map(known), links: new Map() }).files)
      files.set(prefix + path, file);
  }
  return previous && isSameMap(files, previous.files) ? previous : { files, links: new Map() };
}
