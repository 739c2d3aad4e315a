import { chmodSync, mkdirSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { unique } from '../../core/collections';
import { LoopfoldError } from '../../core/problem';
import { makeLink } from '../apply/links';
import { entryAt, foldersAbove, pathWithin, realLocation } from '../apply/paths';
import { type ExportRecord, readRecord, sha256, writeRecord } from './export-record';
import type { Output } from './render';

const DEFINITION_PLACE =
  /(^|\/)(\.git|\.claude|\.claude-plugin|agents|skills|commands)\/|(^|\/)(\.mcp\.json|CLAUDE(\.local)?\.md)$|^\.loopfold\/(undo\/|exports\/|[^/]+\.(json|yaml|db)$)/i;

function refuse(code: string, file: string, message: string): never {
  throw new LoopfoldError({ code, file, message, nextStep: 'Export to a new or empty folder outside the project.' });
}

function digestOf(output: Output): string {
  return 'link' in output ? `link:${output.link}` : sha256(output.bytes);
}

function digestAt(absolute: string): string | undefined {
  const stats = entryAt(absolute);
  if (stats?.isSymbolicLink()) return digestOf({ link: readlinkSync(absolute) });
  return stats && (stats.isFile() ? digestOf({ bytes: readFileSync(absolute) }) : 'not a file');
}

/** The files below `root` that are exactly as an export left them. */
function untouchedFiles(root: string, record: ExportRecord): Set<string> {
  const isDirect = (path: string): boolean =>
    pathWithin(root, join(root, path)) === path &&
    realLocation(dirname(join(root, path))) === dirname(join(root, path));
  return new Set(
    [...record].flatMap(([path, digests]) =>
      isDirect(path) && digests.includes(digestAt(join(root, path)) ?? '') ? [path] : [],
    ),
  );
}

function checkPlace(root: string, path: string, output: Output, own: ReadonlySet<string>): void {
  const absolute = join(root, path);
  if (pathWithin(root, absolute) !== path) refuse('outside-target', absolute, 'This path leaves the export’s folder.');
  for (const folder of foldersAbove(path)) {
    if (own.has(folder)) return;
    if (entryAt(join(root, folder))?.isDirectory() === false) {
      refuse('export-blocked', join(root, folder), 'The export needs a folder here, and finds a link or a file.');
    }
  }
  if (!own.has(path) && ![undefined, digestOf(output)].includes(digestAt(absolute))) {
    const message = `\`${path}\` was not written by an export, or was edited since. Nothing was written.`;
    refuse('would-overwrite', absolute, message);
  }
}

function write(dir: string, target: string, root: string, outputs: ReadonlyMap<string, Output>): string[] {
  const record = readRecord(dir, target);
  const own = untouchedFiles(root, record);
  for (const [path, output] of outputs) checkPlace(root, path, output, own);

  const written: ExportRecord = new Map([...outputs].map(([path, output]) => [path, [digestOf(output)]]));
  // Recorded first, so that an export that is cut short can be run again.
  const both = unique([...own, ...written.keys()]).map(
    (path) => [path, [record.get(path) ?? [], written.get(path) ?? []].flat()] as [string, string[]],
  );
  writeRecord(dir, target, new Map(both));
  for (const path of own) rmSync(join(root, path));
  for (const folder of unique([...own].flatMap(foldersAbove))
    .sort()
    .reverse()) {
    if (readdirSync(join(root, folder)).length === 0) rmdirSync(join(root, folder));
  }
  for (const [path, output] of outputs) {
    const absolute = join(root, path);
    if (entryAt(absolute)) continue;
    mkdirSync(dirname(absolute), { recursive: true });
    if ('link' in output) makeLink(output.link, absolute);
    else {
      writeFileSync(absolute, output.bytes, { flag: 'wx', mode: output.mode });
      if (output.mode !== undefined) chmodSync(absolute, output.mode);
    }
  }
  writeRecord(dir, target, written);
  return [...outputs.keys()].sort();
}

function refuseDefinitionPlace(dir: string, absolute: string): void {
  if (DEFINITION_PLACE.test(pathWithin(realpathSync.native(dir), absolute) ?? '')) {
    refuse('export-into-project', absolute, 'An export may not write among the project’s own definitions.');
  }
}

/** Checks every path, then replaces what an earlier export left. Returns the paths below `out`. */
export function writeFolder(dir: string, out: string, outputs: ReadonlyMap<string, Output>): string[] {
  const root = realLocation(out);
  if (entryAt(root)?.isDirectory() === false) refuse('not-a-folder', root, 'This export needs a folder, not a file.');
  refuseDefinitionPlace(dir, join(root, 'file'));
  if (pathWithin(realpathSync.native(dir), root) === null) {
    for (const path of outputs.keys()) refuseDefinitionPlace(dir, join(root, path));
  }
  return write(dir, root, root, outputs);
}

export function writeSingleFile(dir: string, out: string, output: Output): string[] {
  const root = realLocation(dirname(resolve(out)));
  const name = basename(resolve(out));
  if (entryAt(join(root, name))?.isDirectory()) {
    const nextStep = 'Give the path of a file.';
    throw new LoopfoldError({
      code: 'not-a-file',
      file: out,
      message: 'This export is one file, not a folder.',
      nextStep,
    });
  }
  refuseDefinitionPlace(dir, join(root, name));
  return write(dir, join(root, name), root, new Map([[name, output]]));
}
