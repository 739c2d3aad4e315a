import { lineAt, listNames } from '../../text';
import { agentFrom } from '../agents';
import { MAIN_NAME } from '../origin';
import { safeToolNamePart } from '../tool-names';
import { type FileTree, textAt } from '../tree';
import type { Agent, Diagnostic } from '../types';
import { camelCase, entryIn, programsOf } from './programs';
import { recordAt, resolve, valueOf } from './source-file';
import { COMPUTED, type Entry, type RecordSyntax, type Span } from './syntax';

/** The options that are also fields of an agent. */
const MAIN_FIELDS = ['tools', 'disallowedTools', 'model', 'maxTurns', 'permissionMode', 'effort'];

export interface SdkReading {
  agents: Agent[];
  /** The main loop, where the project has just one program. */
  main: Agent | null;
  /** False where that program's `settingSources` leave out the project's own files. */
  loadsSettings: boolean;
  /** That program's literal MCP entries. */
  servers: { path: string; entries: Record<string, unknown> } | null;
}

function lineOf(tree: FileTree, { path, start }: Span): number {
  return lineAt(textAt(tree, path) ?? '', start);
}

/** Undefined where the option is not given. */
export function optionIn(tree: FileTree, options: RecordSyntax, key: string): unknown {
  const entry = entryIn(options, key);
  return entry && valueOf(tree, entry.value);
}

/** The entry that holds the main loop's own text: the system prompt, or what it appends to a preset. */
export function systemPromptEntry(tree: FileTree, options: RecordSyntax): { record: RecordSyntax; key: string } {
  const preset = recordAt(tree, entryIn(options, 'systemPrompt')?.value);
  return preset && entryIn(preset, 'preset')
    ? { record: preset, key: 'append' }
    : { record: options, key: 'systemPrompt' };
}

function readDefinition(
  tree: FileTree,
  name: string,
  place: Span,
  entries: Entry[],
  prompt: Entry | undefined,
  program: number,
): Agent {
  const values = entries.map(({ key, value }) => [camelCase(key), valueOf(tree, value)] as const);
  const body = prompt ? (valueOf(tree, prompt.value) ?? '') : '';
  const known = values.filter(([, value]) => value !== COMPUTED && value !== null);
  const computed = [
    ...(typeof body === 'string' ? [] : ['prompt']),
    ...values.flatMap(([key, value]) => (value === COMPUTED ? key : [])),
  ];
  const text = prompt ? resolve(tree, prompt.value).syntax : place;
  return {
    ...agentFrom(name, place.path, { ...Object.fromEntries(known), name }, typeof body === 'string' ? body : ''),
    origin: {
      kind: 'code',
      line: lineOf(tree, place),
      program,
      computed,
      promptAt: { path: text.path, line: lineOf(tree, text) },
    },
  };
}

function readSubagent(tree: FileTree, entry: Entry, program: number): Agent {
  const record = recordAt(tree, entry.value);
  const prompt = entryIn(record, 'prompt');
  if (!record || (record.callee !== null && !prompt) || !['AgentDefinition', 'dict', null].includes(record.callee)) {
    return readDefinition(tree, entry.key, entry, [], { ...entry, value: { ...entry, kind: 'computed' } }, program);
  }
  const agent = readDefinition(
    tree,
    entry.key,
    entry,
    record.entries.filter((other) => other !== prompt),
    prompt,
    program,
  );
  const isOpen = record.isOpen || resolve(tree, entry.value).isMutated;
  if (isOpen && agent.origin?.kind === 'code') agent.origin.computed.push('other fields');
  return agent;
}

function readMain(tree: FileTree, options: RecordSyntax, program: number): Agent {
  const { record, key } = systemPromptEntry(tree, options);
  const entries = MAIN_FIELDS.flatMap((field) => entryIn(options, field) ?? []);
  const main = readDefinition(tree, MAIN_NAME, options, entries, entryIn(record, key), program);
  // The `tools` option limits only the built-in tools, and its preset limits nothing.
  const servers = entryIn(options, 'mcpServers');
  const listed = recordAt(tree, servers?.value);
  const isWhole = !tree.files.has('.mcp.json') && (!servers || listed?.isOpen === false);
  const serverTools = isWhole
    ? (listed?.entries ?? []).map((server) => `mcp__${safeToolNamePart(server.key)}`)
    : ['mcp__*'];
  const { tools, ...others } = main.fields;
  const fields = {
    ...others,
    description: 'The main loop of the program.',
    ...(Array.isArray(tools) && { tools: [...tools, ...serverTools] }),
  };
  return { ...agentFrom(MAIN_NAME, main.path, fields, main.body), origin: main.origin };
}

function* findings(tree: FileTree, agents: Agent[]): Generator<Diagnostic> {
  const { unlisted, unread } = programsOf(tree);
  const nextStep = 'Write it as a literal or a constant, or name its prompt file in `loopfold.yaml`.';
  for (const { name, path, origin } of agents) {
    if (origin?.kind !== 'code' || origin.computed.length === 0) continue;
    const effect = origin.computed.includes('prompt')
      ? 'Only the program itself can run it as written'
      : 'Runs here leave that out';
    const message = `The program computes the ${listNames(origin.computed)} of "${name}". ${effect}, and no change can edit that part.`;
    yield { path, line: origin.line, code: 'computed-agent', severity: 'warning', message, nextStep };
  }
  for (const place of unlisted) {
    const message = 'The program builds agents here as it runs, so they cannot be listed.';
    yield {
      path: place.path,
      line: lineOf(tree, place),
      code: 'computed-agents',
      severity: 'warning',
      message,
      nextStep,
    };
  }
  for (const path of unread) {
    const message = 'This file names the Agent SDK, but is over 1 MiB or nested too deeply to be read for agents.';
    yield {
      path,
      code: 'source-unread',
      severity: 'warning',
      message,
      nextStep: 'Move its agents to a file of their own.',
    };
  }
}

/**
 * Agents that code defines for the Claude Agent SDK. `mayLead` is false where something else is the main loop, and
 * `declared` are names that the manifest describes in place of the code.
 */
export function readSdkAgents(
  tree: FileTree,
  mayLead: boolean,
  declared: string[],
  diagnostics: Diagnostic[],
): SdkReading {
  const { programs } = programsOf(tree);
  const agents = programs
    .flatMap((program, index) => program.agents.entries.map((entry) => readSubagent(tree, entry, index)))
    .filter(({ name }) => !declared.includes(name));
  const [leader, rival] = programs.filter(({ options }) => options);
  const options = mayLead && !rival ? leader?.options : null;
  if (!leader || !options) {
    diagnostics.push(...findings(tree, agents));
    return { agents, main: null, loadsSettings: true, servers: null };
  }
  const main =
    agents.find(({ name }) => name === optionIn(tree, options, 'agent')) ??
    readMain(tree, options, programs.indexOf(leader));
  if (!agents.includes(main)) agents.unshift(main);
  diagnostics.push(...findings(tree, agents));
  const map = recordAt(tree, entryIn(options, 'mcpServers')?.value);
  const entries = (map?.entries ?? []).flatMap((server) => {
    const entry = valueOf(tree, server.value);
    if (entry !== COMPUTED) return [[server.key, entry] as const];
    diagnostics.push({
      path: server.path,
      line: lineOf(tree, server),
      code: 'computed-server',
      severity: 'note',
      message: `The program builds the MCP server \`${server.key}\` as it runs, so it cannot be started here.`,
      nextStep: 'Give the program’s `command` in `loopfold.yaml`, and run the tasks on the `command` runner.',
    });
    return [];
  });
  const sources = optionIn(tree, options, 'settingSources');
  const loadsSettings = !Array.isArray(sources) || sources.includes('project');
  return { agents, main, loadsSettings, servers: map && { path: map.path, entries: Object.fromEntries(entries) } };
}
