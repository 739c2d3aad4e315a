import { z } from 'zod';
import { memoize } from '../memoize';
import { lineAt, withoutBom } from '../text';
import { CODE_FILE, resolve, valueOf } from './code/source-file';
import { COMPUTED, type Syntax } from './code/syntax';
import { isRecord } from './frontmatter';
import { parseJson } from './json-file';
import { yamlLine } from './manifest';
import { frontmatterOf } from './markdown-file';
import { isPrivatePath } from './private-paths';
import { type FileTree, joinPath, textAt, type TreeFile } from './tree';
import type { ToolDefinition } from './types';
import { type ParsedYaml, parseYaml } from './yaml-text';

export const DATA_FILE = /\.(json|ya?ml)$/i;

/** `prompts/a.md`, `app.py#PROMPT` or `agents.yaml#billing.backstory`. */
export interface Pointer {
  path: string;
  /** Null for the whole file. */
  name: string | null;
}

type Found<Value> = { value: Value; path: string; line: number } | { fault: string };

export function parsePointer(written: string): Pointer {
  const [path = '', name = null] = written.split(/#(?=[^#/]+$)/);
  return { path: joinPath(path), name };
}

/** Tool names have no dots or slashes, so anything with one is a file. */
export function isPointer(entry: string): boolean {
  return /[./\\#]/.test(entry);
}

export function constantAt(path: string, name: string): Syntax {
  return { kind: 'name', name, path, start: 0, end: 0 };
}

const dataOf = memoize((file: TreeFile) => parseYaml(withoutBom(file.text ?? '')));

function jsonOf(file: TreeFile): ParsedYaml {
  const parsed = parseJson(file);
  return 'value' in parsed ? parsed : { message: parsed.reason, line: parsed.line };
}

function valueAt(tree: FileTree, { path, name }: Pointer, isData: boolean): Found<unknown> {
  const file = isPrivatePath(path) ? undefined : tree.files.get(path);
  if (!file) return { fault: `the project has no file \`${path}\`` };
  if (file.text === undefined) return { fault: `\`${path}\` cannot be read (${file.unreadable})` };
  if (CODE_FILE.test(path)) {
    if (name === null) return { fault: `\`${path}\` is code, so name one constant in it, as in \`${path}#NAME\`` };
    const value = valueOf(tree, constantAt(path, name));
    const { syntax } = resolve(tree, constantAt(path, name));
    if (value === COMPUTED) return { fault: `\`${name}\` in \`${path}\` is not a literal constant` };
    return { value, path: syntax.path, line: lineAt(textAt(tree, syntax.path) ?? '', syntax.start) };
  }
  if (name === null && !isData) return { value: frontmatterOf(file)?.body ?? withoutBom(file.text), path, line: 1 };
  const data = /\.json$/i.test(path) ? jsonOf(file) : dataOf(file);
  if (!('value' in data))
    return { fault: `line ${data.line} of \`${path}\` is not valid JSON or YAML (${data.message})` };
  const keys = name?.split('.') ?? [];
  const value = keys.reduce(
    (held, key) => (isRecord(held) && Object.hasOwn(held, key) ? held[key] : undefined),
    data.value,
  );
  return value === undefined
    ? { fault: `\`${path}\` has no key \`${name}\`` }
    : { value, path, line: name ? yamlLine(file, keys) : 1 };
}

export function promptAt(tree: FileTree, written: string): Found<string> {
  const found = valueAt(tree, parsePointer(written), false);
  if ('fault' in found) return found;
  return typeof found.value === 'string' ? { ...found, value: found.value } : { fault: `\`${written}\` is not text` };
}

const schema = z.record(z.string(), z.unknown()).optional();
/** As the Messages API, MCP or OpenAI's function calling writes it. */
const toolSchema = z.preprocess(
  (item) => (isRecord(item) && isRecord(item.function) ? item.function : item),
  z.object({
    name: z.string().regex(/^[\w-]{1,64}$/),
    description: z.string().nullish(),
    input_schema: schema,
    inputSchema: schema,
    parameters: schema,
  }),
);

export function toolsAt(tree: FileTree, written: string): Found<ToolDefinition[]> {
  const found = valueAt(tree, parsePointer(written), true);
  if ('fault' in found) return found;
  const { value, path } = found;
  const parsed = z.array(toolSchema).safeParse([isRecord(value) ? (value.tools ?? value) : value].flat());
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    return { fault: `\`${written}\` is not a list of tool definitions (${issue?.path.join('.')}: ${issue?.message})` };
  }
  const tools = parsed.data.map(({ name, description, input_schema: api, inputSchema, parameters }) => ({
    name,
    description: description ?? '',
    inputSchema: api ?? inputSchema ?? parameters ?? { type: 'object' },
    path,
  }));
  return { ...found, value: tools };
}
