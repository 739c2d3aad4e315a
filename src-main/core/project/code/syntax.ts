import type { SyntaxNode, Tree } from '@lezer/common';

export interface Span {
  path: string;
  start: number;
  end: number;
}

/** A property of an object, an item of a dict, or an argument of a call. */
export interface Entry extends Span {
  key: string;
  /** Null where the key is not written apart, as in `{ agents }` or a positional argument. */
  keySpan: Span | null;
  value: Syntax;
}

export interface RecordSyntax extends Span {
  kind: 'record';
  /** The function that it holds the arguments of. */
  callee: string | null;
  entries: Entry[];
  /** It has entries that cannot be listed, such as a spread. */
  isOpen: boolean;
}

/** An expression in either language, as far as its value can be known without running anything. */
export type Syntax =
  | RecordSyntax
  | (Span &
      (
        | { kind: 'scalar'; value: string | number | boolean | null }
        | { kind: 'list'; items: Syntax[] }
        | { kind: 'name'; name: string }
        | { kind: 'derived'; parts: Syntax[]; derive: (values: unknown[]) => unknown }
        | { kind: 'computed' }
      ));

/** Stands for a value that only running the program would give. */
export const COMPUTED = Symbol('computed');

export type Binding =
  /** `statement` is null where it cannot be removed alone. */
  | { kind: 'constant'; value: Syntax; statement: Span | null }
  /** `paths` are the files that the import could mean. */
  | { kind: 'import'; name: string; paths: string[] }
  /** A parameter, or a change to the name or to what it holds. */
  | { kind: 'unknown' | 'mutation' };

/** One file while it is being read. */
export interface Reading {
  path: string;
  textOf: (node: SyntaxNode | null | undefined) => string;
  slice: (start: number, end: number) => string;
  spanOf: (first: SyntaxNode, last?: SyntaxNode) => Span;
  read: (node: SyntaxNode) => Syntax;
}

export interface Language {
  parse: (text: string, path: string) => Tree;
  /** The kinds of node that can be a record. */
  recordNodes: string[];
  /** Null for what is computed. */
  read: (node: SyntaxNode, reading: Reading) => Syntax | null;
  bindings: (node: SyntaxNode, reading: Reading) => [name: string, binding: Binding][];
  /** Source text for a value. `quote` is the file's usual one. */
  render: (value: unknown, quote: string) => string;
}

/** A node's children, without comments. */
export function partsOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const parts: SyntaxNode[] = [];
  for (let part = node?.firstChild; part; part = part.nextSibling) if (!part.name.endsWith('Comment')) parts.push(part);
  return parts;
}

/** What stands between a node's brackets, split at its commas. */
export function itemsOf(node: SyntaxNode | null | undefined): SyntaxNode[][] {
  const items: SyntaxNode[][] = [[]];
  for (const part of partsOf(node).slice(1, -1)) {
    if (part.name === ',') items.push([]);
    else items.at(-1)?.push(part);
  }
  return items.filter(({ length }) => length > 0);
}

/** The variable at the head of `a.b[c]`. */
export function rootName(node: SyntaxNode | null | undefined, reading: Reading): string {
  let root = node;
  while (root?.name === 'MemberExpression') root = root.firstChild;
  return root?.name === 'VariableName' ? reading.textOf(root) : '';
}

export function derived(span: Span, parts: Syntax[], derive: (values: unknown[]) => unknown): Syntax {
  return { ...span, kind: 'derived', parts, derive };
}

export function concatenate(values: unknown[]): unknown {
  if (values.every(Array.isArray)) return values.flat();
  return values.every((value) => typeof value === 'string') ? values.join('') : COMPUTED;
}

export function mapText(change: (text: string) => string): (values: unknown[]) => unknown {
  return ([text]) => (typeof text === 'string' ? change(text) : COMPUTED);
}

export function joinList([list, separator]: unknown[]): unknown {
  return Array.isArray(list) && typeof separator === 'string'
    ? concatenate(list.flatMap((item: unknown) => [separator, item]).slice(1))
    : COMPUTED;
}

/** A list in which some items are spread. */
export function listOf(span: Span, items: SyntaxNode[][], reading: Reading): Syntax | null {
  if (items.some(({ length }) => length > 2)) return null;
  const values = items.map((item) => reading.read(item.at(-1) as SyntaxNode));
  if (items.every(({ length }) => length === 1)) return { ...span, kind: 'list', items: values };
  return derived(span, values, (known) => concatenate(known.map((value, at) => (items[at]?.[1] ? value : [value]))));
}

/** Text with holes in it. `literal` decodes what stands between them. */
export function interpolated(
  span: Span,
  [start, end]: [number, number],
  holes: SyntaxNode[],
  literal: (source: string) => string,
  reading: Reading,
): Syntax | null {
  const texts = [...holes, null].map((hole, at) =>
    literal(reading.slice(holes[at - 1]?.to ?? start, hole?.from ?? end)),
  );
  if (holes.length === 0) return { ...span, kind: 'scalar', value: texts.join('') };
  if (holes.some((hole) => partsOf(hole).length !== 3)) return null;
  const parts = holes.map((hole) => reading.read(partsOf(hole)[1] as SyntaxNode));
  return derived(span, parts, (values) =>
    concatenate(
      texts.flatMap((text, at) => [
        text,
        Number.isInteger(values[at]) ? String(values[at]) : at < values.length ? values[at] : '',
      ]),
    ),
  );
}

export const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  b: '\b',
  f: '\f',
  v: '\v',
  0: '\0',
  '\n': '',
};

export function fromHex(digits: string): string {
  return String.fromCodePoint(Math.min(0x10ffff, Number.parseInt(digits, 16)));
}

/** A one-line string, which both languages write alike. */
export function quoted(text: string, quote: string): string {
  const json = JSON.stringify(text);
  return quote === "'" && !/['"]/.test(text) ? `'${json.slice(1, -1)}'` : json;
}
