import { unique } from '../../collections';
import { CODE_FILE } from '../../project/code/source-file';
import { isRecord } from '../../project/frontmatter';
import { type Manifest, MANIFEST_PATH, type ManifestAgent, readManifest } from '../../project/manifest';
import { callersOf } from '../../project/manifest-agents';
import { constantAt, isPointer, parsePointer } from '../../project/manifest-values';
import { MAIN_NAME } from '../../project/origin';
import { parseToolRule } from '../../project/tool-names';
import { type FileTree, textAt } from '../../project/tree';
import type { Agent } from '../../project/types';
import { freeName, lineEndingOf, withLineEnding } from '../../text';
import { setConstant } from './code-edits';
import type { Draft } from './draft';
import { setJsonValue } from './json-edits';
import { setYamlValue } from './yaml-edits';

export function setInManifest(draft: Draft, path: string[], value: unknown): void {
  draft.update(MANIFEST_PATH, (text) => setYamlValue(text, path, value));
}

function entriesOf(draft: Draft): Record<string, ManifestAgent> {
  return readManifest(draft.result())?.agents ?? {};
}

function isMain({ origin, name }: Agent): boolean {
  return origin?.kind === 'manifest' && name === MAIN_NAME;
}

export function manifestEntryOf(draft: Draft, agent: Agent): ManifestAgent | undefined {
  return isMain(agent) ? (readManifest(draft.result())?.main ?? undefined) : entriesOf(draft)[agent.callName];
}

function setField(draft: Draft, agent: Agent, key: string, value: unknown): void {
  setInManifest(draft, [...(isMain(agent) ? ['main'] : ['agents', agent.callName]), key], value);
}

export function endHandoff(draft: Draft, agent: Agent): void {
  if (Object.keys(manifestEntryOf(draft, agent) ?? {}).length > 1) setField(draft, agent, 'handoff', undefined);
  else setInManifest(draft, ['agents', agent.callName], undefined);
}

/** Takes an agent's entry out. Its files of tools stay defined, and `successor` makes the calls that it made. */
export function removeFromManifest(draft: Draft, agent: Agent, successor: string): void {
  const toolFiles = manifestEntryOf(draft, agent)?.tools?.filter(isPointer) ?? [];
  if (manifestEntryOf(draft, agent)) setInManifest(draft, ['agents', agent.callName], undefined);
  if (toolFiles.length > 0)
    setInManifest(draft, ['tools'], unique([...(readManifest(draft.result())?.tools ?? []), ...toolFiles]));
  for (const [name, { callers = [] }] of Object.entries(entriesOf(draft))) {
    if (!callers.some(({ from }) => from === agent.callName)) continue;
    const moved = callers.map((caller) => (caller.from === agent.callName ? { ...caller, from: successor } : caller));
    setInManifest(
      draft,
      ['agents', name, 'callers'],
      moved.filter(({ from, file }, at) => file || moved.findIndex((other) => other.from === from) === at),
    );
  }
}

/** A prompt file of its own for an agent, beside `neighbour` where that is one. */
export function writePromptFile(draft: Draft, name: string, body: string, neighbour = ''): string {
  const folder = /^(.*\/)?[^/#]+\.(md|txt)$/.exec(neighbour)?.[1] ?? 'prompts/';
  const path = `${folder}${freeName(name, (stem) => draft.text(`${folder}${stem}.md`) !== undefined)}.md`;
  draft.write(path, withLineEnding(body.trimStart(), lineEndingOf(draft.text(MANIFEST_PATH) ?? '')));
  return path;
}

export function setManifestPrompt(draft: Draft, agent: Agent, body: string): void {
  const written = manifestEntryOf(draft, agent)?.prompt;
  if (written === undefined) return setField(draft, agent, 'prompt', writePromptFile(draft, agent.name, body));
  const { path, name } = parsePointer(written);
  if (name === null)
    draft.update(
      path,
      (text) => text.slice(0, text.length - agent.body.length) + withLineEnding(body, lineEndingOf(text)),
    );
  else if (CODE_FILE.test(path)) setConstant(draft, constantAt(path, name), body);
  else
    draft.update(path, (text) => (path.endsWith('.json') ? setJsonValue : setYamlValue)(text, name.split('.'), body));
}

/** Tools are only ever added here. A callee is recorded in its own entry, as having one more caller. */
function addTools(draft: Draft, agent: Agent, rules: string[]): void {
  const added = rules.filter((rule) => !agent.tools?.includes(rule));
  const tools = added.filter((rule) => parseToolRule(rule).tool !== 'Agent');
  if (tools.length > 0) setField(draft, agent, 'tools', [...(manifestEntryOf(draft, agent)?.tools ?? []), ...tools]);
  for (const callee of added
    .filter((rule) => !tools.includes(rule))
    .flatMap((rule) => parseToolRule(rule).args ?? [])) {
    const entry = entriesOf(draft)[callee];
    if (entry?.prompt && !callersOf(entry).some(({ from }) => from === agent.name))
      setInManifest(draft, ['agents', callee, 'callers'], [...callersOf(entry), { from: agent.name }]);
  }
}

export function setManifestField(draft: Draft, agent: Agent, key: string, value: unknown): void {
  if (key === 'tools') addTools(draft, agent, value as string[]);
  else setField(draft, agent, key, value);
}

/** The manifest's text with these contents. What is the same as before keeps its lines and comments. */
export function manifestText(tree: FileTree, manifest: Manifest): string {
  const update = (text: string, path: string[], old: unknown, value: unknown): string => {
    if (JSON.stringify(old) === JSON.stringify(value)) return text;
    if (!isRecord(old) || !isRecord(value)) return setYamlValue(text, path, value);
    return unique([...Object.keys(old), ...Object.keys(value)]).reduce(
      (next, key) => update(next, [...path, key], old[key], value[key]),
      text,
    );
  };
  return update(textAt(tree, MANIFEST_PATH) ?? 'version: 1\n', [], readManifest(tree) ?? { version: 1 }, manifest);
}
