import { Document, isCollection, isMap, isNode, isScalar, type Pair, parseDocument, visit, type YAMLMap } from 'yaml';
import { lineEndingOf, withLineEnding } from '../../text';

function isBlockMap(node: unknown): node is YAMLMap {
  return isMap(node) && !node.flow;
}

function rangeOf(node: unknown): [start: number, end: number] {
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  return [start, end];
}

function pairIn(map: YAMLMap, key: string): Pair | undefined {
  return map.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === key);
}

function setInMap(text: string, source: Document, map: YAMLMap, path: string[], value: unknown): string {
  const [key = '', ...rest] = path;
  const pair = pairIn(map, key);
  if (pair && rest.length > 0 && isBlockMap(pair.value)) return setInMap(text, source, pair.value, rest, value);
  if (!pair && value === undefined) return text;

  const lineStart = (offset: number): number => text.lastIndexOf('\n', offset - 1) + 1;
  const lineEnd = (offset: number): number => text.indexOf('\n', offset) + 1 || text.length;
  const endOf = ({ key: name, value: held }: Pair): number =>
    text.slice(0, Math.max(rangeOf(name)[1] + 1, rangeOf(held)[1])).trimEnd().length;
  const [start] = rangeOf((pair ?? map.items[0])?.key);
  if (pair && rest.length === 0 && value === undefined)
    return text.slice(0, lineStart(start)) + text.slice(lineEnd(endOf(pair)));

  const old: unknown = isNode(pair?.value) ? pair.value.toJS(source) : undefined;
  const fragment = new Document({ [key]: rest.length > 0 ? (old ?? {}) : value }, { aliasDuplicateObjects: false });
  if (rest.length > 0 && value === undefined && !fragment.hasIn(path)) return text;
  if (rest.length > 0 && value === undefined) fragment.deleteIn(path);
  else if (rest.length > 0) fragment.setIn(path, fragment.createNode(value));
  // Short lists of words read best on one line.
  visit(fragment, {
    Seq: (_, list) =>
      void (list.flow = list.items.every((item) => isScalar(item) && /^[\w./#-]+$/.test(String(item.value)))),
  });
  const written = fragment.get(key, true);
  if (isCollection(written) && isCollection(pair?.value) && pair.value.items.length > 0) written.flow = pair.value.flow;
  const indent = text.slice(lineStart(start), start).replace('\uFEFF', '');
  const style = { lineWidth: 0, flowCollectionPadding: false };
  // A block that keeps its last blank lines would also take in those that follow it.
  const blockQuote = !/[|>]\d?\+$/m.test(fragment.toString(style));
  const lines = fragment.toString({ ...style, blockQuote }).replace(/\n$/, '');
  const newLine = lineEndingOf(text) + indent;
  const rendered = lines.replaceAll('\n', newLine);
  if (pair) {
    const [trailing = '', comment] = /^[ \t]*(#.*)?/.exec(text.slice(endOf(pair))) ?? [];
    const replaced = !lines.includes('\n') ? rendered + trailing : comment ? comment + newLine + rendered : rendered;
    return text.slice(0, start) + replaced + text.slice(endOf(pair) + trailing.length);
  }
  const end = lineEnd(endOf(map.items.at(-1) as Pair));
  const gap = text[end - 1] === '\n' ? '' : lineEndingOf(text);
  return text.slice(0, end) + gap + indent + rendered + lineEndingOf(text) + text.slice(end);
}

/** Sets one value of a map, or removes it when undefined. Every other line stays as it is. */
export function setYamlValue(text: string, path: string[], value: unknown): string {
  const document = parseDocument(text);
  if (isBlockMap(document.contents)) return setInMap(text, document, document.contents, path, value);
  if (value !== undefined) document.setIn(path, value);
  else if (document.hasIn(path)) document.deleteIn(path);
  return withLineEnding(document.toString({ lineWidth: 0 }), lineEndingOf(text));
}
