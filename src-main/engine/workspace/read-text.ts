import { readFileSync, statSync } from 'node:fs';
import { LoopfoldError } from '../../core/problem';

export const MEBIBYTE = 2 ** 20;

// The byte order mark is kept, so that an edited file keeps it.
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Refuses what is missing, too large or not UTF-8, naming the cause. */
export function readText(file: string, limit = 64 * MEBIBYTE): string {
  const refuse = (code: string, message: string, nextStep: string): never => {
    throw new LoopfoldError({ code, message, file, nextStep });
  };
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return refuse('no-such-file', 'The file does not exist.', 'Check the path.');
  if (!stats.isFile()) refuse('not-a-file', 'This is not a file.', 'Give the path of a file.');
  if (stats.size > limit)
    refuse('file-too-large', `The file is larger than ${limit / MEBIBYTE} MiB.`, 'Split it, or use a smaller one.');
  const bytes = readFileSync(file);
  try {
    return utf8.decode(bytes);
  } catch {
    return refuse('not-utf8', 'The file is not UTF-8 text.', 'Save it with the UTF-8 encoding.');
  }
}
