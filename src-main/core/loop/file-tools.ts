import picomatch from 'picomatch';
import { messageOf } from '../problem';
import { isWithin } from '../project/tree';
import { lineEndingOf, shorten, withLineEnding, withoutBom } from '../text';
import type { ToolOutput } from './host';

const MOST_LINES = 2000;
const LONGEST_LINE = 2000;
const MOST_MATCHES = 250;

/** One run's throwaway copy of a variant. */
export interface RunFiles {
  /** From the copy's root where the path lies inside, and otherwise as written. */
  relative(written: string): string;
  /** Where another program finds the file. */
  absolute(written: string): string;
  /** The path from the root, links followed. Throws for one that leads outside. */
  confine(written: string): string;
  paths(): string[];
  read(path: string): string | undefined;
  write(path: string, text: string): void;
}

export interface FileAccess {
  files: RunFiles;
  /** A permission rule denies reading it. */
  isDenied(path: string): boolean;
  /** The lines that match, by index. Throws for a pattern that is invalid or runs away. */
  matchLines(pattern: string, flags: string, lines: readonly string[]): number[];
}

interface FileInput {
  file_path: string;
  content: string;
  old_string: string;
  new_string: string;
  replace_all?: boolean;
  offset?: number;
  limit?: number;
  pattern: string;
  path?: string;
  glob?: string;
  output_mode?: string;
  head_limit?: number;
  '-i'?: boolean;
  '-A'?: number;
  '-B'?: number;
  '-C'?: number;
}

function capped(lines: string[], whenEmpty: string, most = MOST_MATCHES): string {
  const more = lines.length > most ? [`… and ${lines.length - most} more`] : [];
  return [...lines.slice(0, most), ...more].join('\n') || whenEmpty;
}

function linesOf(text: string): string[] {
  return withoutBom(text)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
}

function existing(access: FileAccess, written: string): string {
  const path = access.files.confine(written);
  if (access.isDenied(path)) throw new Error(`A permission rule denies reading ${written}.`);
  const text = access.files.read(path);
  if (text === undefined)
    throw new Error(`There is no text file at ${written}. Paths are relative to the project's root.`);
  return text;
}

function list(access: FileAccess, folder = '', pattern = '**'): string[] {
  const base = access.files.confine(folder);
  const matches = picomatch(access.files.relative(pattern).replace(/^\.\//, '') || '**', { dot: true });
  return access.files
    .paths()
    .filter(
      (path) =>
        isWithin(path, base) &&
        (path === base || matches(path.slice(base === '' ? 0 : base.length + 1))) &&
        !access.isDenied(path),
    )
    .sort();
}

function read(access: FileAccess, { file_path, offset = 1, limit = MOST_LINES }: FileInput): string {
  const first = Math.max(1, offset);
  const lines = linesOf(existing(access, file_path));
  const shown = lines
    .slice(first - 1, first - 1 + limit)
    .map((line, index) => `${first + index}\t${shorten(line, LONGEST_LINE)}`);
  const next = first + shown.length;
  return (
    [...shown, ...(next <= lines.length ? [`… ${lines.length} lines in all. Go on with offset ${next}.`] : [])].join(
      '\n',
    ) || 'No lines there.'
  );
}

function withSurroundings(path: string, lines: string[], hits: number[], input: FileInput): string[] {
  const [before = 0, after = 0] = [input['-B'] ?? input['-C'], input['-A'] ?? input['-C']];
  const isHit = new Set(hits);
  const shown: string[] = [];
  let next = 0;
  for (const hit of hits)
    for (next = Math.max(next, hit - before); next <= hit + after && next < lines.length; next++) {
      const mark = isHit.has(next) ? ':' : '-';
      shown.push(`${path}${mark}${next + 1}${mark}${shorten(lines[next] ?? '', 500)}`);
    }
  return shown;
}

function grep(access: FileAccess, input: FileInput): string {
  const paths = list(access, input.path, input.glob && (input.glob.includes('/') ? input.glob : `**/${input.glob}`));
  const found = paths.flatMap((path) => {
    const text = access.files.read(path);
    const lines = text === undefined ? [] : linesOf(text);
    const hits = access.matchLines(input.pattern, input['-i'] ? 'i' : '', lines);
    if (input.output_mode === 'content') return withSurroundings(path, lines, hits, input);
    return hits.length === 0 ? [] : [input.output_mode === 'count' ? `${path}:${hits.length}` : path];
  });
  return capped(found, 'No matches found.', input.head_limit || undefined);
}

function write({ files }: FileAccess, { file_path, content }: FileInput): string {
  files.write(files.confine(file_path), content);
  return `Wrote ${file_path}.`;
}

function edit(access: FileAccess, { file_path, old_string, new_string, replace_all }: FileInput): string {
  const text = existing(access, file_path);
  // `Read` shows no carriage returns, so the model writes none.
  const asInFile = (given: string): string => withLineEnding(given, lineEndingOf(text));
  const parts = text.split(text.includes(old_string) ? old_string : asInFile(old_string));
  if (old_string === '' || parts.length === 1) throw new Error(`old_string is not in ${file_path}.`);
  if (parts.length > 2 && !replace_all)
    throw new Error(`old_string is in ${file_path} ${parts.length - 1} times. Give more of it, or set replace_all.`);
  access.files.write(access.files.confine(file_path), parts.join(asInFile(new_string)));
  return `Edited ${file_path}.`;
}

const TOOLS = {
  Read: read,
  Glob: (access: FileAccess, { pattern, path }: FileInput) => capped(list(access, path, pattern), 'No files found.'),
  Grep: grep,
  Write: write,
  Edit: edit,
};

export function isFileTool(name: string): name is keyof typeof TOOLS {
  return Object.hasOwn(TOOLS, name);
}

/** The input has been checked against the tool's schema. */
export function callFileTool(access: FileAccess, tool: keyof typeof TOOLS, input: unknown): ToolOutput {
  try {
    return { text: TOOLS[tool](access, input as FileInput), isError: false };
  } catch (error) {
    // A full disk is no fault of the model's, and must not be scored as one.
    if ((error as { code?: string }).code === 'ENOSPC') throw error;
    return { text: messageOf(error), isError: true };
  }
}
