import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { isRecord } from '../frontmatter';
import { folderOf, joinPath, selfAndFolders } from '../tree';
import {
  type Binding,
  concatenate,
  derived,
  type Entry,
  ESCAPES,
  fromHex,
  interpolated,
  itemsOf,
  joinList,
  type Language,
  listOf,
  mapText,
  partsOf,
  quoted,
  type Reading,
  rootName,
  type Syntax,
} from './syntax';

export const DEFINITION_CLASS = 'AgentDefinition';
const POSITIONAL_FIELDS = ['description', 'prompt'];
const MUTATING = /\.(append|extend|insert|remove|pop|update|setdefault|clear)$/;

function dedent(text: string): string {
  const margin = (text.match(/^[ \t]*(?=\S)/gm) ?? []).reduce((least, { length }) => Math.min(least, length), Infinity);
  return text
    .split('\n')
    .map((line) => (line.trim() === '' ? '' : line.slice(margin)))
    .join('\n');
}

const TEXT_METHODS = new Map([
  ['strip', mapText((text) => text.trim())],
  ['lstrip', mapText((text) => text.trimStart())],
  ['rstrip', mapText((text) => text.trimEnd())],
]);

/** Python keeps the backslash of an escape that it does not know. */
function decode(source: string): string {
  return source.replace(
    /\\(?:x(\w\w)|u(\w{4})|U(\w{8})|([\s\S]))/g,
    (whole, byte?: string, unit?: string, point?: string, other = '') => {
      const digits = byte ?? unit ?? point;
      return digits
        ? fromHex(digits)
        : (ESCAPES[other as string] ?? (/[\\'"]/.test(other as string) ? (other as string) : whole));
    },
  );
}

function readString(node: SyntaxNode, reading: Reading): Syntax | null {
  const [opening = '', prefix = '', quote = ''] = /^(\w*)("{3}|'{3}|"|')/.exec(reading.textOf(node)) ?? [];
  const literal = (source: string): string => {
    const text = source.replaceAll('\r\n', '\n');
    const plain = /f/i.test(prefix) ? text.replace(/([{}])\1/g, '$1') : text;
    return /r/i.test(prefix) ? plain : decode(plain);
  };
  const holes = node.getChildren('FormatReplacement');
  return interpolated(
    reading.spanOf(node),
    [node.from + opening.length, node.to - quote.length],
    holes,
    literal,
    reading,
  );
}

function recordOf(node: SyntaxNode, brackets: SyntaxNode | undefined, callee: string | null, reading: Reading): Syntax {
  const entries = itemsOf(brackets).map(([key, sign, value, extra], position): Entry | null => {
    const positional = callee === DEFINITION_CLASS && !sign && POSITIONAL_FIELDS[position];
    if (key && positional) return { ...reading.spanOf(key), key: positional, keySpan: null, value: reading.read(key) };
    if (!key || !value || extra || reading.textOf(sign) !== (callee === null ? ':' : '=')) return null;
    const written = reading.read(key);
    const name = callee !== null ? reading.textOf(key) : written.kind === 'scalar' ? String(written.value) : null;
    return name === null
      ? null
      : { ...reading.spanOf(key, value), key: name, keySpan: reading.spanOf(key), value: reading.read(value) };
  });
  const known = entries.filter((entry) => entry !== null);
  return { ...reading.spanOf(node), kind: 'record', callee, entries: known, isOpen: known.length < entries.length };
}

function readCall(node: SyntaxNode, reading: Reading): Syntax {
  const [target, list] = partsOf(node);
  const [receiver, , method] = target?.name === 'MemberExpression' ? partsOf(target) : [];
  const name = reading.textOf(method ?? target);
  const [only, ...more] = itemsOf(list).flat();
  const [span, strip] = [reading.spanOf(node), TEXT_METHODS.get(name)];
  if (receiver && strip && !only) return derived(span, [reading.read(receiver)], strip);
  if (only && more.length === 0 && name === 'dedent') return derived(span, [reading.read(only)], mapText(dedent));
  if (only && more.length === 0 && receiver && name === 'join')
    return derived(span, [only, receiver].map(reading.read), joinList);
  return recordOf(node, list, name, reading);
}

function read(node: SyntaxNode, reading: Reading): Syntax | null {
  const span = reading.spanOf(node);
  const parts = partsOf(node);
  const text = reading.textOf(node);
  switch (node.name) {
    case 'String':
    case 'FormatString':
      return readString(node, reading);
    case 'ContinuedString':
      return derived(span, parts.map(reading.read), concatenate);
    case 'Number':
      return { ...span, kind: 'scalar', value: Number(text.replaceAll('_', '')) };
    case 'Boolean':
    case 'None':
      return { ...span, kind: 'scalar', value: text === 'None' ? null : text === 'True' };
    case 'VariableName':
      return { ...span, kind: 'name', name: text };
    case 'ParenthesizedExpression':
      return parts[1] ? reading.read(parts[1]) : null;
    case 'ArrayExpression':
    case 'TupleExpression':
      return listOf(span, itemsOf(node), reading);
    case 'DictionaryExpression':
      return recordOf(node, node, null, reading);
    case 'BinaryExpression':
      return reading.textOf(parts[1]) === '+'
        ? derived(span, parts.toSpliced(1, 1).map(reading.read), concatenate)
        : null;
    case 'CallExpression':
      return readCall(node, reading);
    default:
      return null;
  }
}

function importBindings(statement: string, path: string): [string, Binding][] {
  const [, dots = '', module = '', list = ''] = /^from\s*(\.*)\s*([\w.]*)\s+import\b([\s\S]*)/.exec(statement) ?? [];
  const folders = dots
    ? [joinPath(folderOf(path), '../'.repeat(dots.length - 1))]
    : [...selfAndFolders(folderOf(path)), 'src'];
  const places = folders.map((folder) => joinPath(folder, module.replaceAll('.', '/')));
  const paths = places.flatMap((place) => [`${place}.py`, joinPath(place, '__init__.py')]);
  return [...list.replace(/#.*/g, '').matchAll(/(\w+)(?:\s+as\s+(\w+))?/g)].map(([, name = '', alias = name]) => [
    alias,
    { kind: 'import', name, paths },
  ]);
}

function bindings(node: SyntaxNode, reading: Reading): [string, Binding][] {
  const mutation = (): [string, Binding][] => [[rootName(node.firstChild, reading), { kind: 'mutation' }]];
  const unknown = (names: SyntaxNode[]): [string, Binding][] =>
    names.filter(({ name }) => name === 'VariableName').map((name) => [reading.textOf(name), { kind: 'unknown' }]);
  switch (node.name) {
    case 'ImportStatement':
      return importBindings(reading.textOf(node), reading.path);
    case 'AssignStatement': {
      const parts = partsOf(node).filter(({ name }) => name !== 'TypeDef');
      const [target, , value] = parts;
      if (target?.name === 'MemberExpression') return mutation();
      if (!value || parts.length !== 3) return unknown(parts.slice(0, -1));
      const statement = node.parent?.name === 'Script' ? reading.spanOf(node) : null;
      return [[reading.textOf(target), { kind: 'constant', value: reading.read(value), statement }]];
    }
    case 'UpdateStatement':
      return mutation();
    case 'CallExpression':
      return MUTATING.test(reading.textOf(node.firstChild)) ? mutation() : [];
    case 'ParamList':
      return unknown(partsOf(node).filter(({ prevSibling }) => prevSibling?.name !== 'AssignOp'));
    case 'ForStatement':
      return unknown(partsOf(node).filter(({ from }) => from < (node.getChild('in')?.from ?? 0)));
    default:
      return [];
  }
}

function render(value: unknown, quote: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => render(item, quote)).join(', ')}]`;
  if (isRecord(value))
    return `{${Object.entries(value)
      .map(([key, item]) => `${quoted(key, quote)}: ${render(item, quote)}`)
      .join(', ')}}`;
  if (typeof value === 'number') return String(value);
  if (typeof value !== 'string') return value === null ? 'None' : value ? 'True' : 'False';
  if (!value.includes('\n')) return quoted(value, quote);
  return `"""${value
    .replace(/\\|"(?="|$)/g, '\\$&')
    .replaceAll('\r', '\\r')
    .replaceAll('\0', '\\x00')}"""`;
}

export const python: Language = {
  parse: (text) => parser.parse(text),
  recordNodes: ['CallExpression', 'DictionaryExpression'],
  read,
  bindings,
  render,
};
