import { structuredPatch } from 'diff';
// The Node entry declares its own `require`, which clashes with the bundler's.
import { strToU8, zlibSync } from 'fflate/browser';

export interface Blob {
  mode: '100644' | '100755' | '120000';
  /** For a link, where it leads. */
  text: string;
}

const BASE_85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const LINE_LENGTHS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

/** As git writes a path that is not plain ASCII: in quotes, with bytes in octal. */
function quoted(path: string): string {
  if (/^[\w./+@-]+$/.test(path)) return path;
  const characters = [...strToU8(path)].map((byte) =>
    byte < 32 || byte > 126 || byte === 34 || byte === 92
      ? `\\${byte.toString(8).padStart(3, '0')}`
      : String.fromCharCode(byte),
  );
  return `"${characters.join('')}"`;
}

function header(path: string, before: Blob | null, after: Blob | null): string[] {
  const opening = `diff --git ${quoted(`a/${path}`)} ${quoted(`b/${path}`)}`;
  if (before && after) return [opening];
  return [opening, before ? `deleted file mode ${before.mode}` : `new file mode ${after?.mode}`];
}

export function textDiff(path: string, before: Blob | null, after: Blob | null): string {
  const { hunks } = structuredPatch(path, path, before?.text ?? '', after?.text ?? '', '', '', { context: 3 });
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const names = [
    `--- ${before ? quoted(`a/${path}`) : '/dev/null'}`,
    `+++ ${after ? quoted(`b/${path}`) : '/dev/null'}`,
  ];
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
  return [...header(path, before, after), ...(body.length > 0 ? names : []), ...body, ''].join('\n');
}

function base85Lines(bytes: Uint8Array): string[] {
  const lines: string[] = [];
  for (let start = 0; start < bytes.length; start += LINE_LENGTHS.length) {
    const chunk = bytes.subarray(start, start + LINE_LENGTHS.length);
    let line = LINE_LENGTHS.charAt(chunk.length - 1);
    for (let at = 0; at < chunk.length; at += 4) {
      const word = [0, 1, 2, 3].reduce((value, offset) => value * 256 + (chunk[at + offset] ?? 0), 0);
      line += [4, 3, 2, 1, 0].map((power) => BASE_85[Math.floor(word / 85 ** power) % 85]).join('');
    }
    lines.push(line);
  }
  return lines;
}

/** Git's binary form, which names the old content by its hash and so quotes none of it. */
export function wholeFileDiff(
  path: string,
  before: Blob,
  after: Blob | null,
  blobId: (text: string) => string,
): string {
  const bytes = strToU8(after?.text ?? '');
  const oldId = blobId(before.text);
  const index = `index ${oldId}..${after ? blobId(after.text) : '0'.repeat(oldId.length)}`;
  const literal = [`literal ${bytes.length}`, ...base85Lines(zlibSync(bytes))];
  return [...header(path, before, after), index, 'GIT binary patch', ...literal, '', ''].join('\n');
}
