import { memoize } from '../../memoize';
import type { FileTree, TreeFile } from '../tree';
import { DEFINITION_CLASS } from './python';
import { CODE_FILE, recordAt, resolve, sourceAt } from './source-file';
import type { Entry, RecordSyntax, Span } from './syntax';

const SDK_NAME = /claude[-_](?:agent|code)[-_]sdk|@anthropic-ai\/claude-code["']/;
const DEPENDENCY_FILE =
  /(^|\/)(package\.json|pyproject\.toml|requirements[^/]*\.txt|Pipfile|setup\.(py|cfg)|deno\.jsonc?)$/;
const NOT_THE_PROGRAM =
  /(^|\/)(tests?|__tests__|e2e[^/]*|fixtures|dist|\.?venv|site-packages)\/|\.(test|spec|d)\.\w+$|(^|\/)test_[^/]*$/;
/** Up to this many, code files are searched even where no dependency file names the SDK. */
export const FEW_CODE_FILES = 300;
const OPTION_KEYS = ['systemPrompt', 'allowedTools', 'permissionMode', 'settingSources', 'mcpServers', 'maxTurns'];

/** One `agents` map, and the options object that passes it to the SDK where that could be found. */
export interface Program {
  agents: RecordSyntax;
  options: RecordSyntax | null;
}

export interface Programs {
  programs: Program[];
  /** Where code builds agents that cannot be listed. */
  unlisted: Span[];
  /** Files that name the SDK and could not be parsed. */
  unread: string[];
}

/** Python spells the options with underscores. */
export function camelCase(key: string): string {
  return key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

export function entryIn(record: RecordSyntax | null, key: string): Entry | undefined {
  return record?.entries.findLast((entry) => camelCase(entry.key) === key);
}

const namesSdk = memoize(({ text = '' }: TreeFile): boolean => SDK_NAME.test(text));

export function codePaths({ files }: FileTree): string[] {
  return [...files.keys()].filter((path) => CODE_FILE.test(path) && !NOT_THE_PROGRAM.test(path)).sort();
}

function sdkPaths(tree: FileTree): string[] {
  const paths = codePaths(tree);
  const isWorthReading =
    paths.length <= FEW_CODE_FILES ||
    [...tree.files].some(([path, file]) => DEPENDENCY_FILE.test(path) && namesSdk(file));
  return (isWorthReading ? paths : []).filter((path) => {
    const file = tree.files.get(path) as TreeFile;
    return namesSdk(file) && /\bagents\b|AgentDefinition/.test(file.text ?? '');
  });
}

function isDefinition(record: RecordSyntax | null): boolean {
  if (!record || record.path.endsWith('.py')) return record?.callee === DEFINITION_CLASS;
  return Boolean(entryIn(record, 'description') && entryIn(record, 'prompt'));
}

/** Finds where a project's code hands agents to the Claude Agent SDK. */
export const programsOf = memoize((tree: FileTree): Programs => {
  const paths = sdkPaths(tree);
  const records = paths.flatMap((path) => sourceAt(tree, path)?.records ?? []);
  const definitionsIn = ({ entries }: RecordSyntax): (RecordSyntax | null)[] =>
    entries.map(({ value }) => recordAt(tree, value));
  const passedAsOptions = new Set(records.map((record) => recordAt(tree, entryIn(record, 'options')?.value)));
  const programs = new Map<RecordSyntax, Program>();
  const unlisted: Span[] = [];
  for (const options of records) {
    const entry = entryIn(options, 'agents');
    if (!entry) continue;
    const { syntax: agents, isMutated } = resolve(tree, entry.value);
    const isMap = agents.kind === 'record' && [null, 'dict'].includes(agents.callee);
    const isOptions =
      passedAsOptions.has(options) ||
      /^Claude\w+Options$/.test(options.callee ?? '') ||
      OPTION_KEYS.some((key) => entryIn(options, key)) ||
      (isMap && (agents.entries.length === 0 || definitionsIn(agents).some(isDefinition)));
    if (!isOptions) continue;
    if (isMap && !programs.has(agents)) programs.set(agents, { agents, options });
    if (isMap ? agents.isOpen || isMutated : agents.kind !== 'scalar') unlisted.push(entry);
  }
  for (const agents of records.filter((record) => record.callee === null && !programs.has(record))) {
    if (agents.entries.length > 0 && definitionsIn(agents).every(isDefinition))
      programs.set(agents, { agents, options: null });
  }
  const listed = new Set([...programs.keys()].flatMap(definitionsIn));
  const strays = records.filter((record) => record.callee === DEFINITION_CLASS && !listed.has(record));
  return {
    programs: [...programs.values()],
    unlisted: unlisted.length > 0 ? unlisted : strays,
    unread: paths.filter((path) => !sourceAt(tree, path)),
  };
});
