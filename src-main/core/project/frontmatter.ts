import { parseYaml } from './yaml-text';

export interface FieldSpan {
  /** Zero-based lines of the file: the key's own, and the one after its value. */
  from: number;
  to: number;
}

export interface Frontmatter {
  fields: Record<string, unknown>;
  spans: Map<string, FieldSpan>;
  /** The zero-based line of the closing fence. */
  closingLine: number;
  body: string;
  /** `tolerated` is invalid YAML that Claude Code still reads; `broken` it does not. */
  syntax: 'valid' | 'tolerated' | 'broken';
  error: { message: string; line: number } | null;
  longFence: boolean;
}

const KEY_LINE = /^([A-Za-z_][\w-]*):(?:[ \t]+(.*))?$/;
/** Pasted from a page, or typed in Chinese: a no-break or wide space after the colon, or a wide colon. */
const TYPED_KEY = /^([A-Za-z_][\w-]*)(?::(?=\s|$)|：)/;
/** Speakers in a description's examples, which only look like keys. */
const DIALOGUE_KEY = /^(context|user|assistant|commentary|examples?|note)$/i;

/** Splits after each line break, so that joining the parts gives the text back. */
export function splitLines(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/);
}

/** A line whose value YAML reads as the very same text: it opens with a letter, and holds no YAML punctuation. */
const PLAIN_LINE =
  /^([A-Za-z][\w-]{0,99}): +([A-Za-z\u4e00-\u9fff](?:(?!: | #)[ -~\u00a1-\u2027\u3001-\ud7ff\uff01-\uff5e])*)(?<![: ])$/;
const KEYWORD = /^(true|false|null)$/i;

/** Most frontmatter is only such lines, and the full parser takes a fifth of the time to open a project. */
function plainFields(source: string): Record<string, unknown> | null {
  const fields: Record<string, unknown> = {};
  for (const line of source.split('\n')) {
    const [, key, value] = (line.length < 5000 && PLAIN_LINE.exec(line)) || [];
    if (!key || !value || KEYWORD.test(key) || KEYWORD.test(value)) return null;
    fields[key] = value;
  }
  return fields;
}

function parseStrictly(source: string): { fields: Record<string, unknown> } | { message: string; line: number } {
  const plain = plainFields(source);
  if (plain) return { fields: plain };
  const parsed = parseYaml(source);
  if (!('value' in parsed)) return parsed;
  const fields = parsed.value ?? {};
  return isRecord(fields) ? { fields } : { message: 'Expected lines of the form key: value', line: 1 };
}

function findSpans(lines: string[], isValid: boolean): Map<string, FieldSpan> {
  const spans = new Map<string, FieldSpan>();
  let open: { key: string; span: FieldSpan } | undefined;
  let exampleDepth = 0;
  lines.forEach((line, index) => {
    const key = (isValid ? KEY_LINE : TYPED_KEY).exec(line)?.[1];
    const isDialogue =
      !isValid && open?.key === 'description' && key !== undefined && (exampleDepth > 0 || DIALOGUE_KEY.test(key));
    if (key !== undefined && !isDialogue) {
      open = { key, span: { from: index + 1, to: index + 2 } };
      spans.set(key, open.span);
      exampleDepth = 0;
      return;
    }
    if (open && line.trim() !== '' && !line.startsWith('#')) open.span.to = index + 2;
    exampleDepth += line.split('<example>').length - line.split('</example>').length;
  });
  return spans;
}

/** Reads each field alone, so that one bad value costs only its own structure. */
function recoverFields(lines: string[], spans: Map<string, FieldSpan>): Record<string, unknown> {
  const entries = [...spans].map(([key, { from, to }]): [string, unknown] => {
    const source = lines.slice(from - 1, to - 1).join('\n');
    const parsed = parseStrictly(source);
    if ('fields' in parsed && Object.keys(parsed.fields).length === 1) return [key, parsed.fields[key]];
    const value = source.slice(key.length + 1).trim();
    return [key, value.replace(/^[|>][+-]?\n\s*/, '').replace(/^(["'])([\s\S]*?)\1?$/, '$2')];
  });
  return Object.fromEntries(entries);
}

/** Claude Code quotes one-line values that hold YAML punctuation, and parses again. */
function claudeCodeTolerates(lines: string[]): boolean {
  const quoted = lines.map((line) => {
    const [, key, value = ''] = KEY_LINE.exec(line) ?? [];
    const needsQuotes = /[{}[\]*&#!|>%@`]|: /.test(value) && !/^(["']).*\1\s*$|^[|>][+-]?\s*$/.test(value);
    return needsQuotes ? `${key}: ${JSON.stringify(value)}` : line;
  });
  return 'fields' in parseStrictly(quoted.join('\n'));
}

/** Null where the text does not open with a fenced block. */
export function parseFrontmatter(text: string): Frontmatter | null {
  const match = /^\uFEFF?---[ \t]*\r?\n((?:[^\n]*\n)*?)(-{3,})[ \t]*(?:\r?\n|$)/.exec(text);
  if (!match) return null;
  const [whole, source = '', fence = ''] = match;
  const lines = source.split(/\r?\n/).slice(0, -1);
  const parsed = parseStrictly(lines.join('\n'));
  const spans = findSpans(lines, 'fields' in parsed);
  const common = { spans, closingLine: lines.length + 1, body: text.slice(whole.length), longFence: fence.length > 3 };
  if ('fields' in parsed) return { ...common, fields: parsed.fields, syntax: 'valid', error: null };
  return {
    ...common,
    fields: recoverFields(lines, spans),
    syntax: claudeCodeTolerates(lines) ? 'tolerated' : 'broken',
    error: { message: parsed.message, line: parsed.line + 1 },
  };
}

export function textField(value: unknown): string | null {
  const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return (isScalar && String(value).trim()) || null;
}

/** A list, or a string split at commas and spaces outside parentheses: `Agent(a, b), Read`. */
export function listField(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => textField(item) ?? []);
  return textField(value)?.match(/(?:[^\s,;，；、()]|\((?:[^()]|\([^()]*\))*\))+/g) ?? [];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
