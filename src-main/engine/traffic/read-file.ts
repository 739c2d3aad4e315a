import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { FileReader, type FileReading } from '../../core/traffic/file-reader';
import { recordOf, type Row } from '../../core/traffic/formats/values';
import { MEBIBYTE, readText } from '../workspace/read-text';
import { type SourceFile, subagentIdOf } from './sources';

const LONGEST_ROW = 128 * MEBIBYTE;
const LINE_FEED = 10;
/** JSON that is spread over lines. A half-written row of a `.jsonl` file looks otherwise. */
const INDENTED = /^\s*([[{][ \t]*\r?\n|\{\s*"resourceSpans"\s*:[\s[{]*\n)/;
const BETWEEN_DOCUMENTS = /(?<=^[}\]])\s*\n(?=[[{]\s*$)/m;

/** One for each thread, as each reads one file at a time. */
const chunk = Buffer.allocUnsafe(2 * MEBIBYTE);

export interface ReadOptions {
  /** Lines without these bytes are passed over unparsed. */
  only?: Buffer;
  /** Told of each piece that was read. False stops the reading. */
  proceed: (bytes: number) => boolean;
}

function metaBeside(path: string): Row {
  try {
    return recordOf(JSON.parse(readFileSync(path.replace(/jsonl$/i, 'meta.json'), 'utf8').trim()));
  } catch {
    // Only some versions write it, and the rows say most of the same.
    return {};
  }
}

function readLines(descriptor: number, reader: FileReader, { only, proceed }: ReadOptions): void {
  let [line, position, heldBytes] = [1, 0, 0];
  /** The start of a line that runs past the end of a chunk. */
  let held: Buffer[] = [];
  const readHeld = (isCutOff: boolean): void => {
    if (heldBytes > LONGEST_ROW) reader.skip(`longer than ${LONGEST_ROW / MEBIBYTE} MiB`, line);
    else reader.read(Buffer.concat(held).toString(), line, isCutOff);
    [held, heldBytes] = [[], 0];
  };
  const hold = (piece: Buffer): void => {
    heldBytes += piece.length;
    if (heldBytes > LONGEST_ROW) held = [];
    else if (piece.length > 0) held.push(Buffer.from(piece));
  };

  for (let size; (size = readSync(descriptor, chunk, 0, chunk.length, position)) > 0; position += size) {
    const bytes = chunk.subarray(0, size);
    let [start, wanted] = [0, only ? bytes.indexOf(only) : 0];
    for (let end; (end = bytes.indexOf(LINE_FEED, start)) >= 0; start = end + 1, line++) {
      if (heldBytes > 0) {
        hold(bytes.subarray(start, end));
        readHeld(false);
      } else if (wanted >= 0 && wanted <= end) reader.read(bytes.toString('utf8', start, end), line);
      if (only && wanted >= 0 && wanted <= end) wanted = bytes.indexOf(only, end);
    }
    hold(bytes.subarray(start));
    if (!proceed(size)) return;
  }
  readHeld(true);
}

export function readTrafficFile({ path, size, modifiedAt }: SourceFile, options: ReadOptions): FileReading {
  const id = subagentIdOf(path);
  const reader = new FileReader({
    path,
    modifiedAt,
    subagent: id === undefined ? undefined : { id, meta: metaBeside(path) },
  });
  const descriptor = openSync(path, 'r');
  try {
    const head = chunk.subarray(0, readSync(descriptor, chunk, 0, 1024, 0));
    // `readText` also refuses UTF-16 by name, which a PowerShell redirect writes.
    if (head.subarray(0, 4).includes(0) || INDENTED.test(head.toString())) {
      for (const document of readText(path, LONGEST_ROW).split(BETWEEN_DOCUMENTS)) reader.read(document, 1);
      options.proceed(size);
    } else readLines(descriptor, reader, options);
  } finally {
    closeSync(descriptor);
  }
  return reader.finish();
}
