import type { TreeFile } from '../project/tree';

export type Entry = { file: TreeFile } | { link: string } | { zip: Map<string, TreeFile> };

/** What an export holds, by path below its target, and what the user has to know about it. */
export interface Bundle {
  entries: Map<string, Entry>;
  notes: string[];
}

export function textEntry(text: string): Entry {
  return { file: { text } };
}

export function jsonEntry(value: unknown): Entry {
  return textEntry(`${JSON.stringify(value, null, 2)}\n`);
}

/** A file with other text and the same mode. */
export function rewritten(file: TreeFile, path: string, text: string): TreeFile {
  return text === file.text ? file : { text, origin: file.origin ?? path };
}
