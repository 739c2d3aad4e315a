import { applyEdits, findNodeAtLocation, type JSONPath, modify, parseTree } from 'jsonc-parser';
import { lineEndingOf, withoutBom } from '../../text';

/** Sets one value, or removes it when undefined. Comments, key order, indentation and line endings stay. */
export function setJsonValue(text: string, path: JSONPath, value: unknown): string {
  const json = withoutBom(text);
  const bom = text.slice(0, text.length - json.length);
  const root = parseTree(json);
  const isOneLine = (at: JSONPath): boolean => {
    const node = root && findNodeAtLocation(root, at);
    return (
      Boolean(node?.children?.length) &&
      !json.slice(node?.offset, (node?.offset ?? 0) + (node?.length ?? 0)).includes('\n')
    );
  };
  const indent = /^[ \t]+(?=")/m.exec(json)?.[0] ?? '  ';
  // Formatting would spread a one-line list over many, and is not needed to swap one string for another.
  const keepsLayout =
    isOneLine(path.slice(0, -1)) || (typeof value === 'string' && root && findNodeAtLocation(root, path));
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length, eol: lineEndingOf(json) };
  return bom + applyEdits(json, modify(json, path, value, keepsLayout ? {} : { formattingOptions }));
}

/** Rewrites the items of a list one by one. Undefined removes an item. */
export function editJsonList<Item>(
  text: string,
  path: JSONPath,
  items: readonly Item[],
  edit: (item: Item) => Item | undefined,
): string {
  const edited = items.map(edit);
  return edited.reduceRight((json: string, item, index) => {
    if (item === items[index]) return json;
    const isRepeat = edited.indexOf(item) < index || items.some((other, at) => other === item && edited[at] === item);
    return setJsonValue(json, [...path, index], isRepeat ? undefined : item);
  }, text);
}
