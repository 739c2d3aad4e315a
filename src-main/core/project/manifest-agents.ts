import { unique } from '../collections';
import { oneLine } from '../text';
import { agentFrom, firstSentenceOf } from './agents';
import { type Manifest, MANIFEST_PATH, type ManifestAgent, type ManifestCaller, yamlLine } from './manifest';
import { isPointer, parsePointer, promptAt, toolsAt } from './manifest-values';
import { MAIN_NAME } from './origin';
import { isPrivatePath } from './private-paths';
import { CLAUDE_CODE_TOOLS, parseMcpName, parseToolRule } from './tool-names';
import { type FileTree, joinPath, textAt, type TreeFile } from './tree';
import type { Agent, CallSite, Diagnostic, ToolDefinition } from './types';

type Key = (string | number)[];

export function callersOf({ callers }: ManifestAgent): ManifestCaller[] {
  return callers ?? [{ from: MAIN_NAME }];
}

/** Reads the agents of a program that is neither Claude Code nor the Agent SDK, as its manifest describes them. */
class ManifestReader {
  readonly tools = new Map<string, ToolDefinition>();
  private readonly tree: FileTree;
  private readonly diagnostics: Diagnostic[];
  private readonly toolsByFile = new Map<string, string[]>();

  constructor(tree: FileTree, diagnostics: Diagnostic[]) {
    this.tree = tree;
    this.diagnostics = diagnostics;
  }

  lineOf(key: Key): number {
    return yamlLine(this.tree.files.get(MANIFEST_PATH) as TreeFile, key);
  }

  report(key: Key, code: string, severity: Diagnostic['severity'], message: string, nextStep: string): void {
    this.diagnostics.push({ path: MANIFEST_PATH, line: this.lineOf(key), code, severity, message, nextStep });
  }

  /** Takes in a file's definitions, and returns their names. */
  define(written: string, key: Key): string[] {
    const known = this.toolsByFile.get(written);
    if (known) return known;
    const found = toolsAt(this.tree, written);
    if ('fault' in found)
      this.report(
        key,
        'manifest-tools',
        'error',
        `These tools were skipped: ${found.fault}.`,
        'Correct the path or the file.',
      );
    const tools = 'fault' in found ? [] : found.value;
    for (const tool of tools) if (!this.tools.has(tool.name)) this.tools.set(tool.name, tool);
    this.toolsByFile.set(
      written,
      tools.map(({ name }) => name),
    );
    return this.define(written, key);
  }

  toolNames(entries: string[], key: Key): string[] {
    return entries.flatMap((entry, index) => {
      if (isPointer(entry)) return this.define(entry, [...key, index]);
      if (this.tools.has(entry) || parseMcpName(entry) || CLAUDE_CODE_TOOLS.has(parseToolRule(entry).tool))
        return entry;
      const message = `No file defines the tool \`${entry}\`, so a run offers it with no description or schema.`;
      this.report(
        [...key, index],
        'undefined-tool',
        'warning',
        message,
        'List the file that defines it under `tools`.',
      );
      this.tools.set(entry, { name: entry, description: '', inputSchema: { type: 'object' }, path: MANIFEST_PATH });
      return entry;
    });
  }

  callSite({ from, file, lines, code }: ManifestCaller, key: Key): CallSite {
    if (!file) return { from };
    const path = joinPath(file);
    const source = isPrivatePath(path) ? undefined : textAt(this.tree, path)?.split('\n');
    const [first = 0, last = first] = String(lines ?? 0)
      .split('-')
      .map(Number);
    const holding = source?.flatMap((line, index) =>
      (code ? oneLine(line).includes(oneLine(code)) : index + 1 === first) ? index + 1 : [],
    );
    const [start] = holding?.sort((one, other) => Math.abs(one - first) - Math.abs(other - first)) ?? [];
    if (start) return { from, path, lines: [start, Math.min(source?.length ?? 0, start + Math.max(0, last - first))] };
    if (!source || lines || code) {
      const message = source
        ? `\`${path}\` no longer has the lines that this caller names.`
        : `The project has no file \`${path}\`.`;
      this.report(key, 'stale-caller', 'warning', message, 'Correct the caller, or remove it.');
    }
    return source ? { from, path } : { from };
  }

  agent(name: string, entry: ManifestAgent, key: Key, callees: string[]): Agent {
    const prompt = entry.prompt === undefined ? null : promptAt(this.tree, entry.prompt);
    if (prompt && 'fault' in prompt)
      this.report(
        [...key, 'prompt'],
        'manifest-prompt',
        'error',
        `"${name}" has no prompt: ${prompt.fault}.`,
        'Correct `prompt`.',
      );
    const found = prompt && 'value' in prompt ? prompt : null;
    const body = found?.value ?? '';
    const tools = unique(this.toolNames(entry.tools ?? [], [...key, 'tools']));
    const fields = {
      name,
      description: entry.description ?? (firstSentenceOf(body) || name),
      tools: [...tools, ...(callees.length > 0 ? [`Agent(${callees.join(', ')})`] : [])],
      ...(entry.model && { model: entry.model }),
    };
    const line = this.lineOf(key);
    const isWholeFile = found && parsePointer(entry.prompt ?? '').name === null;
    const callers =
      name === MAIN_NAME
        ? []
        : callersOf(entry).map((caller, index) => this.callSite(caller, [...key, 'callers', index]));
    return {
      ...agentFrom(name, found?.path ?? MANIFEST_PATH, fields, body),
      loads: found !== null || prompt === null,
      origin: {
        kind: 'manifest',
        line,
        callers,
        promptAt: isWholeFile ? null : { path: found?.path ?? MANIFEST_PATH, line: found?.line ?? line },
      },
    };
  }
}

export interface ManifestReading {
  /** The main loop comes first, where there is one. */
  agents: Agent[];
  main: Agent | null;
  tools: ToolDefinition[];
}

/** `mayLead` is false where Claude Code's settings name a main loop. A `main` entry leads all the same. */
export function readManifestAgents(
  tree: FileTree,
  manifest: Manifest | null,
  mayLead: boolean,
  diagnostics: Diagnostic[],
): ManifestReading {
  if (!manifest) return { agents: [], main: null, tools: [] };
  const reader = new ManifestReader(tree, diagnostics);
  const declared = Object.entries(manifest.agents ?? {}).filter(([name, { prompt }]) => prompt && name !== MAIN_NAME);
  const files: [Key, string[] | undefined][] = [
    [['tools'], manifest.tools],
    [['main', 'tools'], manifest.main?.tools],
    ...declared.map(([name, { tools }]): [Key, string[] | undefined] => [['agents', name, 'tools'], tools]),
  ];
  for (const [key, entries = []] of files) {
    for (const [index, entry] of entries.entries()) if (isPointer(entry)) reader.define(entry, [...key, index]);
  }
  const calls = Map.groupBy(
    declared.flatMap(([name, entry]) => callersOf(entry).map(({ from }) => ({ from, name }))),
    ({ from }) => from,
  );
  const calleesOf = (caller: string): string[] => unique(calls.get(caller)?.map(({ name }) => name) ?? []);
  const hasMain = manifest.main || (mayLead && declared.length > 0);
  const main = hasMain
    ? reader.agent(
        MAIN_NAME,
        { description: 'The main loop of the program.', ...manifest.main },
        ['main'],
        calleesOf(MAIN_NAME),
      )
    : null;
  const agents = declared.map(([name, entry]) => reader.agent(name, entry, ['agents', name], calleesOf(name)));
  return { agents: main ? [main, ...agents] : agents, main, tools: [...reader.tools.values()] };
}

/** Entries and callers that name no agent of the project. */
export function unknownInManifest(tree: FileTree, manifest: Manifest | null, agents: Agent[]): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const reader = new ManifestReader(tree, diagnostics);
  const names = new Set([MAIN_NAME, ...agents.map(({ callName }) => callName)]);
  for (const [name, entry] of Object.entries(manifest?.agents ?? {})) {
    const key = ['agents', name];
    if (name === MAIN_NAME && entry.prompt)
      reader.report(
        key,
        'manifest-agent',
        'error',
        'The name `main` is kept for the main loop.',
        'Move the entry to the top level, or rename it.',
      );
    else if (!names.has(name))
      reader.report(
        key,
        'manifest-agent',
        'warning',
        `No agent is named "${name}".`,
        'Correct the name, or give the entry a `prompt`.',
      );
    for (const { from } of callersOf(entry).filter((caller) => !names.has(caller.from)))
      reader.report(
        [...key, 'callers'],
        'manifest-agent',
        'warning',
        `The caller "${from}" is not an agent.`,
        'Write `main` or an agent’s name.',
      );
  }
  return diagnostics;
}
