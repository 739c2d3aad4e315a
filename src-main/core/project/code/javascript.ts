import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/javascript';
import { isRecord } from '../frontmatter';
import { folderOf, joinPath } from '../tree';
import {
  type Binding,
  COMPUTED,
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

const METHODS: Record<string, (values: unknown[]) => unknown> = {
  trim: mapText((text) => text.trim()),
  trimStart: mapText((text) => text.trimStart()),
  trimEnd: mapText((text) => text.trimEnd()),
  join: joinList,
};
const MUTATING = /\.(push|pop|shift|unshift|splice|sort|reverse)$/;

function decode(source: string): string {
  return source
    .replaceAll('\r\n', '\n')
    .replace(
      /\\(?:x(\w\w)|u\{(\w+)\}|u(\w{4})|([\s\S]))/g,
      (_, byte?: string, point?: string, unit?: string, other = '') => {
        const digits = byte ?? point ?? unit;
        return digits ? fromHex(digits) : (ESCAPES[other as string] ?? (other as string));
      },
    );
}

function entryOf(property: SyntaxNode | undefined, reading: Reading): Entry | null {
  const [key, colon, value] = partsOf(property);
  if (!property || !key || !['PropertyDefinition', 'String'].includes(key.name)) return null;
  const name = key.name === 'String' ? decode(reading.textOf(key).slice(1, -1)) : reading.textOf(key);
  const [span, keySpan] = [reading.spanOf(property), reading.spanOf(key)];
  if (!colon) return { ...span, key: name, keySpan: null, value: { ...keySpan, kind: 'name', name } };
  return {
    ...span,
    key: name,
    keySpan,
    value: colon.name === ':' && value ? reading.read(value) : { ...span, kind: 'computed' },
  };
}

function read(node: SyntaxNode, reading: Reading): Syntax | null {
  const span = reading.spanOf(node);
  const [first, second, third] = partsOf(node);
  const text = reading.textOf(node);
  switch (node.name) {
    case 'String':
      return { ...span, kind: 'scalar', value: decode(text.slice(1, -1)) };
    case 'TemplateString':
      return interpolated(span, [node.from + 1, node.to - 1], node.getChildren('Interpolation'), decode, reading);
    case 'Number':
      return { ...span, kind: 'scalar', value: Number(text.replaceAll('_', '')) };
    case 'BooleanLiteral':
    case 'null':
      return { ...span, kind: 'scalar', value: text === 'null' ? null : text === 'true' };
    case 'VariableName':
      return text === 'undefined' ? { ...span, kind: 'scalar', value: null } : { ...span, kind: 'name', name: text };
    case 'ParenthesizedExpression':
      return second ? reading.read(second) : null;
    case 'ArrayExpression':
      return listOf(span, itemsOf(node), reading);
    case 'ObjectExpression': {
      const entries = itemsOf(node).map((item) => (item.length === 1 ? entryOf(item[0], reading) : null));
      return {
        ...span,
        kind: 'record',
        callee: null,
        entries: entries.filter((entry) => entry !== null),
        isOpen: entries.includes(null),
      };
    }
    case 'BinaryExpression':
      if (first && ['as', 'satisfies'].includes(second?.name ?? '')) return reading.read(first);
      return first && third && reading.textOf(second) === '+'
        ? derived(span, [first, third].map(reading.read), concatenate)
        : null;
    case 'MemberExpression': {
      const key = reading.textOf(third);
      if (!first || third?.name !== 'PropertyName') return null;
      return derived(span, [reading.read(first)], ([held]) =>
        isRecord(held) && Object.hasOwn(held, key) ? held[key] : COMPUTED,
      );
    }
    case 'CallExpression': {
      const [receiver, , method] = first?.name === 'MemberExpression' ? partsOf(first) : [];
      const values = itemsOf(second).flat().map(reading.read);
      if (reading.textOf(first) === 'Object.freeze') return values[0] ?? null;
      const derive = Object.hasOwn(METHODS, reading.textOf(method)) ? METHODS[reading.textOf(method)] : undefined;
      return receiver && derive ? derived(span, [reading.read(receiver), ...values], derive) : null;
    }
    default:
      return null;
  }
}

function importedPaths(path: string, specifier: string): string[] {
  if (!specifier.startsWith('.')) return [];
  const written = joinPath(folderOf(path), specifier);
  const endings = ['.ts', '.tsx', '.js', '.mjs', '/index.ts', '/index.js'];
  return [written, written.replace(/\.([cm]?)js$/, '.$1ts'), ...endings.map((ending) => written + ending)];
}

function bindingOf(definition: SyntaxNode, reading: Reading): Binding {
  const { parent, prevSibling } = definition;
  if (parent?.name === 'ImportGroup') {
    const specifier = reading.textOf(parent.parent?.getChild('String')).slice(1, -1);
    const name = reading.textOf(prevSibling?.name === 'as' ? prevSibling.prevSibling : definition);
    return { kind: 'import', name, paths: importedPaths(reading.path, specifier) };
  }
  const parts =
    parent?.name === 'VariableDeclaration' ? partsOf(parent).filter(({ name }) => name !== 'TypeAnnotation') : [];
  const at = parts.findIndex(({ from }) => from === definition.from);
  const value = parts[at + 1]?.name === 'Equals' ? parts[at + 2] : undefined;
  if (!parent || !value) return { kind: 'unknown' };
  const standsAlone = parent.parent?.name !== 'ExportDeclaration' && !parent.getChild(',');
  return { kind: 'constant', value: reading.read(value), statement: standsAlone ? reading.spanOf(parent) : null };
}

function bindings(node: SyntaxNode, reading: Reading): [string, Binding][] {
  if (node.name === 'VariableDefinition') return [[reading.textOf(node), bindingOf(node, reading)]];
  const isMutation =
    node.name === 'AssignmentExpression' ||
    (node.name === 'CallExpression' && MUTATING.test(reading.textOf(node.firstChild)));
  return isMutation ? [[rootName(node.firstChild, reading), { kind: 'mutation' }]] : [];
}

function render(value: unknown, quote: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => render(item, quote)).join(', ')}]`;
  if (typeof value !== 'string') return JSON.stringify(value);
  if (!value.includes('\n')) return quoted(value, quote);
  return `\`${value.replace(/[\\`]|\$(?=\{)/g, '\\$&').replaceAll('\r', '\\r')}\``;
}

export const javascript: Language = {
  parse: (text, path) => parser.configure({ dialect: path.endsWith('x') ? 'ts jsx' : 'ts' }).parse(text),
  recordNodes: ['ObjectExpression'],
  read,
  bindings,
  render,
};
