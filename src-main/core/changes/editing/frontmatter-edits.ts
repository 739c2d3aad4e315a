import { stringify } from 'yaml';
import { listField, parseFrontmatter, splitLines } from '../../project/frontmatter';
import { lineEndingOf, withLineEnding } from '../../text';

export function renderFields(fields: Record<string, unknown>): string {
  return stringify(fields, { lineWidth: 0 });
}

/** Replaces a field's lines and no others. Edits work on lines so that they also fit invalid YAML. */
function replaceField(text: string, key: string, rewrite: (lines: string[]) => string): string {
  const frontmatter = parseFrontmatter(text);
  if (!frontmatter) return text;
  const { from, to } = frontmatter.spans.get(key) ?? { from: frontmatter.closingLine, to: frontmatter.closingLine };
  const lines = splitLines(text);
  lines.splice(from, to - from, withLineEnding(rewrite(lines.slice(from, to)), lineEndingOf(text)));
  return lines.join('');
}

/** Undefined removes the field. */
export function setField(text: string, key: string, value: unknown): string {
  return replaceField(text, key, () => (value === undefined ? '' : renderFields({ [key]: value })));
}

const BLOCK_ITEM = /^(\s*-\s+)(["']?)(.*?)\2(\s+#.*)?\s*$/;

function rewriteBlockList(lines: string[], items: string[]): string {
  const written = lines.map((line) => BLOCK_ITEM.exec(line));
  const [, bullet = '  - ', quote = ''] = written.find(Boolean) ?? [];
  const kept = lines.filter((_, index) => !written[index] || items.includes(written[index][3] ?? ''));
  const added = items.filter((item) => !written.some((match) => match?.[3] === item));
  return [...kept, ...added.map((item) => `${bullet}${quote}${item}${quote}\n`)].join('');
}

/** Rewrites a list field in the style that it has: a block list, a flow list or a string. */
export function editListField(text: string, key: string, edit: (items: string[]) => string[]): string {
  const old = listField(parseFrontmatter(text)?.fields[key]);
  const items = [...new Set(edit(old))];
  if (items.join() === old.join()) return text;
  return replaceField(text, key, (lines) => {
    const [first = '', ...rest] = lines;
    if (items.length > 0 && rest.some((line) => BLOCK_ITEM.test(line))) return rewriteBlockList(lines, items);
    const comment = /\s+#.*/.exec(first.trimEnd())?.[0] ?? '';
    if (items.length === 0 || /^[^:]+:\s*\[/.test(lines.join(''))) {
      const needsQuotes = /["']/.test(lines.join('')) || items.some((item) => /[^\w-]/.test(item));
      return `${key}: [${items.map((item) => (needsQuotes ? JSON.stringify(item) : item)).join(', ')}]${comment}\n`;
    }
    return `${renderFields({ [key]: items.join(', ') }).trimEnd()}${comment}\n`;
  });
}

export function prependToBody(text: string, paragraph: string): string {
  const body = parseFrontmatter(text)?.body ?? text;
  const head = text.slice(0, text.length - body.length);
  const gap = /^\r?\n/.test(body) ? '' : '\n';
  return head + withLineEnding(`\n${paragraph}\n${gap}`, lineEndingOf(text)) + body;
}
