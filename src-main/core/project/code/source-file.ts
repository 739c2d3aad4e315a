import { memoize } from '../../memoize';
import { isPrivatePath } from '../private-paths';
import type { FileTree, TreeFile } from '../tree';
import { javascript } from './javascript';
import { DEFINITION_CLASS, python } from './python';
import { type Binding, COMPUTED, type Language, type Reading, type RecordSyntax, type Syntax } from './syntax';

export const CODE_FILE = /\.(py|[cm]?[jt]sx?)$/;
export const LONGEST_SOURCE = 2 ** 20;
/** Constants that are built from each other could otherwise double for ever. */
const MOST_STEPS = 20_000;
const MOST_HOPS = 200;

export interface SourceFile {
  records: RecordSyntax[];
  bindings: Map<string, Binding[]>;
}

export function languageOf(path: string): Language {
  return path.endsWith('.py') ? python : javascript;
}

function parseSource(path: string, text: string): SourceFile {
  const language = languageOf(path);
  const known = new Map<string, Syntax>();
  const reading: Reading = {
    path,
    textOf: (node) => (node ? text.slice(node.from, node.to) : ''),
    slice: (start, end) => text.slice(start, end),
    spanOf: (first, last = first) => ({ path, start: first.from, end: last.to }),
    read(node) {
      const key = `${node.from} ${node.to}`;
      const syntax = known.get(key) ?? language.read(node, reading) ?? { ...reading.spanOf(node), kind: 'computed' };
      known.set(key, syntax);
      return syntax;
    },
  };
  const records = new Set<RecordSyntax>();
  const bound: [string, Binding][] = [];
  // A line break in place of the byte order mark keeps every offset true.
  language.parse(text.replace(/^\uFEFF/, '\n'), path).iterate({
    enter({ node }) {
      const syntax = language.recordNodes.includes(node.name) ? reading.read(node) : null;
      if (syntax?.kind === 'record') records.add(syntax);
      bound.push(...language.bindings(node, reading));
    },
  });
  const byName = [...Map.groupBy(bound, ([name]) => name)];
  return {
    records: [...records],
    bindings: new Map(byName.map(([name, all]) => [name, all.map(([, binding]) => binding)])),
  };
}

const sourcesByPath = memoize((_file: TreeFile) => new Map<string, SourceFile | null>());

/** Parsed once, and never run. Null for a file that is absent, private, too large or nested too deeply. */
export function sourceAt(tree: FileTree, path: string): SourceFile | null {
  const file = isPrivatePath(path) ? undefined : tree.files.get(path);
  if (file?.text === undefined || file.text.length > LONGEST_SOURCE) return null;
  const parsed = sourcesByPath(file);
  try {
    if (!parsed.has(path)) parsed.set(path, parseSource(path, file.text));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    parsed.set(path, null);
  }
  return parsed.get(path) ?? null;
}

export interface Resolved {
  syntax: Syntax;
  /** The program changes it after it is defined. */
  isMutated: boolean;
}

/** Follows names to what defines them, across the project's files. A name with several definitions is computed. */
export function resolve(tree: FileTree, written: Syntax): Resolved {
  let [syntax, isMutated] = [written, false];
  for (let hops = 0; syntax.kind === 'name'; hops++) {
    const all = sourceAt(tree, syntax.path)?.bindings.get(syntax.name) ?? [];
    const [binding, rival] = all.filter(({ kind }) => kind !== 'mutation');
    isMutated ||= all.some(({ kind }) => kind === 'mutation');
    const path = binding?.kind === 'import' ? binding.paths.find((candidate) => tree.files.has(candidate)) : undefined;
    if (rival || hops > MOST_HOPS) syntax = { ...written, kind: 'computed' };
    else if (binding?.kind === 'constant') syntax = binding.value;
    else if (binding?.kind === 'import' && path) syntax = { kind: 'name', name: binding.name, path, start: 0, end: 0 };
    else syntax = { ...written, kind: 'computed' };
  }
  return { syntax, isMutated };
}

export function recordAt(tree: FileTree, syntax: Syntax | undefined): RecordSyntax | null {
  const resolved = syntax && resolve(tree, syntax).syntax;
  return resolved?.kind === 'record' ? resolved : null;
}

/** The value of an expression, or `COMPUTED` where any part of it is. */
export function valueOf(tree: FileTree, root: Syntax): unknown {
  let [steps, length] = [0, 0];
  const evaluate = (written: Syntax, depth: number): unknown => {
    const { syntax, isMutated } = resolve(tree, written);
    if (isMutated || ++steps > MOST_STEPS || depth > MOST_HOPS || length > 8 * LONGEST_SOURCE) return COMPUTED;
    const combine = (parts: Syntax[], build: (values: unknown[]) => unknown): unknown => {
      const values = parts.map((part) => evaluate(part, depth + 1));
      const value = values.includes(COMPUTED) ? COMPUTED : build(values);
      if (typeof value === 'string') length += value.length;
      return value;
    };
    if (syntax.kind === 'scalar') return combine([], () => syntax.value);
    if (syntax.kind === 'list') return combine(syntax.items, (values) => values);
    if (syntax.kind === 'derived') return combine(syntax.parts, syntax.derive);
    if (syntax.kind !== 'record' || syntax.isOpen || ![null, 'dict', DEFINITION_CLASS].includes(syntax.callee))
      return COMPUTED;
    return combine(
      syntax.entries.map(({ value }) => value),
      (values) => Object.fromEntries(syntax.entries.map(({ key }, at) => [key, values[at]])),
    );
  };
  return evaluate(root, 0);
}
