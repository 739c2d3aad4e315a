import { codePaths, entryIn } from '../../project/code/programs';
import { languageOf, resolve, sourceAt, valueOf } from '../../project/code/source-file';
import { type Entry, quoted, type RecordSyntax, type Span, type Syntax } from '../../project/code/syntax';
import { textAt } from '../../project/tree';
import { lineEndingOf, withLineEnding } from '../../text';
import type { Draft } from './draft';
import { applySplices } from './splices';

// Each function here takes syntax that was read from `draft.result()`, and makes it stale.

const REST_OF_LINE = /^[ \t]*(,?)[ \t]*(?:(?:\/\/|#)[^\r\n]*)?(?=\r?\n|$)/;

function indentBefore(text: string, { start }: Span): string | null {
  const lead = text.slice(text.lastIndexOf('\n', start - 1) + 1, start);
  return lead.trim() === '' ? lead : null;
}

function quoteOf(text: string): string {
  return /['"]/.exec(text.replace(/^\s*(\/\/|#|\/?\*).*/gm, ''))?.[0] ?? '"';
}

function rendered(text: string, path: string, value: unknown): string {
  return withLineEnding(languageOf(path).render(value, quoteOf(text)), lineEndingOf(text));
}

/** Adds to a list or record, on lines of their own where its last item has one. */
function withItems(text: string, container: Span, last: Span | undefined, items: string[]): string {
  const insert = (at: number, added: string, into = text): string => into.slice(0, at) + added + into.slice(at);
  if (items.length === 0) return text;
  if (!last) return insert(container.end - 1, items.join(', '));
  const [indent, rest] = [indentBefore(text, last), REST_OF_LINE.exec(text.slice(last.end))];
  if (indent === null || !rest) return insert(last.end, `, ${items.join(', ')}`);
  const lines = items.map((item) => `${lineEndingOf(text)}${indent}${item}`).join(',') + rest[1];
  return insert(last.end, rest[1] ? '' : ',', insert(last.end + rest[0].length, lines));
}

/** Takes out an item with its comma, or a statement, and its lines where it has them to itself. */
function without(text: string, item: Span): string {
  const [before, after] = [text.slice(0, item.start), text.slice(item.end)];
  const [indent, rest] = [indentBefore(text, item), REST_OF_LINE.exec(after)];
  if (indent !== null && rest) {
    const [head, tail] = [
      before.slice(0, before.length - indent.length),
      after.slice(rest[0].length).replace(/^\r?\n/, ''),
    ];
    return head + (/(\n\r?\n|[{([]\r?\n)$/.test(head.slice(-4)) ? tail.replace(/^\r?\n/, '') : tail);
  }
  const comma = /^\s*,[ \t]*/.exec(after);
  return comma ? before + after.slice(comma[0].length) : before.replace(/,[ \t]*$/, '') + after;
}

function timesNamed(text: string | undefined, name: string): number {
  return text?.match(new RegExp(`(?<![\\w$.'"\`-])${RegExp.escape(name)}(?![\\w$'"\`-])`, 'g'))?.length ?? 0;
}

/** A constant is edited where it is defined, unless something else uses it too. */
function targetOf(draft: Draft, { value }: Entry): Syntax {
  if (value.kind !== 'name' || timesNamed(draft.text(value.path), value.name) > 2) return value;
  const { syntax } = resolve(draft.result(), value);
  return syntax.kind === 'computed' ? value : syntax;
}

function setList(draft: Draft, list: Syntax & { kind: 'list' }, wanted: unknown[]): void {
  const old = list.items.map((item) => JSON.stringify(valueOf(draft.result(), item)));
  const kept = new Set(wanted.map((item) => JSON.stringify(item)));
  draft.update(list.path, (text) => {
    const added = wanted
      .filter((item) => !old.includes(JSON.stringify(item)))
      .map((item) => rendered(text, list.path, item));
    return list.items
      .filter((_, at) => !kept.has(old[at] ?? ''))
      .reduceRight(without, withItems(text, list, list.items.at(-1), added));
  });
}

function keyText(text: string, { path, callee }: RecordSyntax, key: string): string {
  if (!path.endsWith('.py')) return `${/^[A-Za-z_$][\w$]*$/.test(key) ? key : quoted(key, quoteOf(text))}: `;
  return callee === null ? `${quoted(key, quoteOf(text))}: ` : `${key}=`;
}

/** Undefined removes the entry. `key` is as JavaScript spells it. */
export function setEntry(draft: Draft, record: RecordSyntax, key: string, value: unknown): void {
  const entry = entryIn(record, key);
  const { path } = record;
  if (value === undefined) return entry && removeEntry(draft, entry);
  if (!entry) {
    const spelt = record.callee?.endsWith('Options')
      ? key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)
      : key;
    return draft.update(path, (text) =>
      withItems(text, record, record.entries.at(-1), [keyText(text, record, spelt) + rendered(text, path, value)]),
    );
  }
  const target = targetOf(draft, entry);
  if (target.kind === 'list' && Array.isArray(value)) return setList(draft, target, value);
  const isShorthand = target === entry.value && !entry.keySpan && !path.endsWith('.py');
  draft.update(target.path, (text) =>
    applySplices(text, [
      { ...target, text: (isShorthand ? keyText(text, record, key) : '') + rendered(text, target.path, value) },
    ]),
  );
}

export function renameEntry(draft: Draft, record: RecordSyntax, entry: Entry, key: string): void {
  draft.update(entry.path, (text) => {
    const written = keyText(text, record, key);
    const { start, end } = entry.keySpan ?? { start: entry.start, end: entry.start };
    return applySplices(text, [{ start, end, text: entry.keySpan ? written.replace(/(: |=)$/, '') : written }]);
  });
}

/** Removes the file's constants that an edit has left with no use. */
function dropUnusedConstants(draft: Draft, path: string): void {
  const tree = draft.result();
  const isUsedElsewhere = (name: string): boolean =>
    path.endsWith('.py') && codePaths(tree).some((other) => other !== path && textAt(tree, other)?.includes(name));
  for (const [name, [binding, rival]] of sourceAt(tree, path)?.bindings ?? []) {
    if (rival || binding?.kind !== 'constant' || !binding.statement) continue;
    const isOrphan = timesNamed(draft.text(path), name) === 1 && timesNamed(textAt(draft.tree, path), name) > 1;
    if (!isOrphan || typeof valueOf(tree, binding.value) === 'symbol' || isUsedElsewhere(name)) continue;
    const { statement } = binding;
    draft.update(path, (text) => without(text, statement));
    return dropUnusedConstants(draft, path);
  }
}

export function removeEntry(draft: Draft, entry: Entry): void {
  draft.update(entry.path, (text) => without(text, entry));
  dropUnusedConstants(draft, entry.path);
}

/** Gives a constant another value. */
export function setConstant(draft: Draft, constant: Syntax, value: string): void {
  const { syntax } = resolve(draft.result(), constant);
  draft.update(syntax.path, (text) => applySplices(text, [{ ...syntax, text: rendered(text, syntax.path, value) }]));
}
