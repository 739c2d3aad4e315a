import picomatch from 'picomatch';
import { isWithin, joinPath, type TreeFile } from '../project/tree';
import { shorten } from '../text';
import type { LoopHost, ToolOutput } from './host';

const MOST_LINES = 2000;
const LONGEST_LINE = 2000;
const MOST_MATCHES = 250;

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
  '-i'?: boolean;
}

function capped(lines: string[], whenEmpty: string): string {
  const more = lines.length > MOST_MATCHES ? [`… and ${lines.length - MOST_MATCHES} more`] : [];
  return [...lines.slice(0, MOST_MATCHES), ...more].join('\n') || whenEmpty;
}

/** One run's throwaway copy of a variant. It lives in memory, so no path or link can lead out of it. */
export class RunFiles {
  private readonly original: ReadonlyMap<string, TreeFile>;
  private readonly written = new Map<string, string>();
  private readonly matchLines: LoopHost['matchLines'];

  constructor(files: ReadonlyMap<string, TreeFile>, matchLines: LoopHost['matchLines']) {
    this.original = files;
    this.matchLines = matchLines;
  }

  /** The input has been checked against the tool's schema. */
  call(tool: 'Read' | 'Glob' | 'Grep' | 'Write' | 'Edit', input: unknown): ToolOutput {
    const given = input as FileInput;
    const tools = {
      Read: () => this.read(given),
      Glob: () => this.glob(given),
      Grep: () => this.grep(given),
      Write: () => this.write(given),
      Edit: () => this.edit(given),
    };
    try {
      return { text: tools[tool](), isError: false };
    } catch (error) {
      return { text: (error as Error).message, isError: true };
    }
  }

  private resolve(written = ''): string {
    const path = joinPath(written);
    if (/^\.\.(\/|$)/.test(path))
      throw new Error(`${written} is outside the project. Give a path relative to its root.`);
    return path;
  }

  private textOf(path: string): string | undefined {
    return this.written.get(path) ?? this.original.get(path)?.text;
  }

  private existing(written: string): string {
    const text = this.textOf(this.resolve(written));
    if (text === undefined)
      throw new Error(`There is no text file at ${written}. Paths are relative to the project's root.`);
    return text;
  }

  private list(folder: string | undefined, pattern = '**'): string[] {
    const base = this.resolve(folder);
    const matches = picomatch(pattern.replace(/^\.\//, ''), { dot: true });
    return [...new Set([...this.original.keys(), ...this.written.keys()])]
      .filter(
        (path) => isWithin(path, base) && (path === base || matches(path.slice(base === '' ? 0 : base.length + 1))),
      )
      .sort();
  }

  private read({ file_path, offset = 1, limit = MOST_LINES }: FileInput): string {
    const first = Math.max(1, offset);
    const lines = this.existing(file_path)
      .split(/\r?\n/)
      .slice(first - 1, first - 1 + limit);
    return (
      lines.map((line, index) => `${first + index}\t${shorten(line, LONGEST_LINE)}`).join('\n') || 'No lines there.'
    );
  }

  private glob({ pattern, path }: FileInput): string {
    return capped(this.list(path, pattern), 'No files found.');
  }

  private grep(input: FileInput): string {
    const paths = this.list(input.path, input.glob && (input.glob.includes('/') ? input.glob : `**/${input.glob}`));
    const found = paths.flatMap((path) => {
      const lines = this.textOf(path)?.split(/\r?\n/) ?? [];
      const hits = this.matchLines(input.pattern, input['-i'] ? 'i' : '', lines);
      if (input.output_mode === 'content')
        return hits.map((hit) => `${path}:${hit + 1}:${shorten(lines[hit] ?? '', 500)}`);
      return hits.length === 0 ? [] : [input.output_mode === 'count' ? `${path}:${hits.length}` : path];
    });
    return capped(found, 'No matches found.');
  }

  private write({ file_path, content }: FileInput): string {
    this.written.set(this.resolve(file_path), content);
    return `Wrote ${file_path}.`;
  }

  private edit({ file_path, old_string, new_string, replace_all }: FileInput): string {
    const parts = this.existing(file_path).split(old_string);
    if (old_string === '' || parts.length === 1) throw new Error(`old_string is not in ${file_path}.`);
    if (parts.length > 2 && !replace_all)
      throw new Error(`old_string is in ${file_path} ${parts.length - 1} times. Give more of it, or set replace_all.`);
    this.written.set(this.resolve(file_path), parts.join(new_string));
    return `Edited ${file_path}.`;
  }
}
