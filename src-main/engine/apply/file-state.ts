import { chmodSync, mkdirSync, readdirSync, readFileSync, readlinkSync, renameSync } from 'node:fs';
import { rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { makeLink } from './links';
import { entryAt } from './paths';

/** All that undo has to know about a path. Null where nothing is there. */
export const stateSchema = z
  .discriminatedUnion('kind', [
    z.object({ kind: z.literal('file'), base64: z.string(), mode: z.int().optional() }),
    z.object({ kind: z.literal('link'), target: z.string() }),
    z.object({ kind: z.literal('folder'), mode: z.int().optional() }),
  ])
  .nullable();

export type State = z.output<typeof stateSchema>;

export function stateAt(absolute: string): State {
  const stats = entryAt(absolute);
  if (!stats) return null;
  if (stats.isSymbolicLink()) return { kind: 'link', target: readlinkSync(absolute) };
  const mode = stats.mode & 0o7777;
  return stats.isFile() ? { kind: 'file', base64: readFileSync(absolute, 'base64'), mode } : { kind: 'folder', mode };
}

/** Modes are not compared: a changed mode is no work to protect. */
export function isSameContent(first: State, second: State): boolean {
  return JSON.stringify({ ...first, mode: 0 }) === JSON.stringify({ ...second, mode: 0 });
}

/** Files and links arrive by a rename from `staging`, so a path never holds half of one. A folder in use stays. */
export function putState(absolute: string, state: State, staging: string): void {
  if (state === null) {
    if (!entryAt(absolute)?.isDirectory()) rmSync(absolute, { force: true });
    else if (readdirSync(absolute).length === 0) rmdirSync(absolute);
    return;
  }
  rmSync(staging, { force: true, recursive: true });
  if (state.kind === 'folder' && entryAt(absolute)?.isDirectory()) return;
  if (state.kind === 'link') makeLink(state.target, staging);
  else {
    if (state.kind === 'folder') mkdirSync(staging);
    else writeFileSync(staging, state.base64, { encoding: 'base64', flush: true });
    if (state.mode !== undefined) chmodSync(staging, state.mode);
  }
  renameSync(staging, absolute);
}
