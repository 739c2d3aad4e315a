import { unique } from '../../collections';
import { LoopfoldError } from '../../problem';
import { type Program, programsOf } from '../../project/code/programs';
import { systemPromptEntry } from '../../project/code/sdk-agents';
import { recordAt } from '../../project/code/source-file';
import type { Entry } from '../../project/code/syntax';
import { listField, parseFrontmatter } from '../../project/frontmatter';
import { agentAt, MAIN_NAME, markdownOf } from '../../project/origin';
import { readProject } from '../../project/read-project';
import { parseMcpName } from '../../project/tool-names';
import type { FileTree } from '../../project/tree';
import type { Agent } from '../../project/types';
import { removeEntry, renameEntry, setEntry } from './code-edits';
import { appendParagraph, type Draft } from './draft';
import { removeFromManifest, setManifestField, setManifestPrompt } from './manifest-edits';

const LIST_FIELDS = ['tools', 'disallowedTools', 'skills'];

function refuseEdit({ name, path, origin }: Agent): never {
  const line = origin?.kind === 'code' ? origin.line : undefined;
  const message = `The definition of "${name}" could not be edited so that it reads back as intended.`;
  throw new LoopfoldError({
    code: 'source-edit',
    message,
    file: path,
    line,
    nextStep: 'Make this change with an edit of the file.',
  });
}

/** An agent of the draft's starting point, as it is after the edits so far. */
function currentAgent(draft: Draft, agent: Agent): Agent {
  const namesakes = (tree: FileTree): Agent[] =>
    readProject(tree).agents.filter(({ name, origin }) => name === agent.name && origin?.kind === agent.origin?.kind);
  return namesakes(draft.result())[namesakes(draft.tree).indexOf(agent)] ?? refuseEdit(agent);
}

/** Where code defines an agent now. A program's own main loop has no entry. */
export function placeInCode(draft: Draft, agent: Agent): Program & { entry: Entry | undefined } {
  const { origin } = currentAgent(draft, agent);
  const program = (origin?.kind === 'code' && programsOf(draft.result()).programs[origin.program]) || refuseEdit(agent);
  return { ...program, entry: program.agents.entries.findLast(({ key }) => key === agent.name) };
}

function setInCode(draft: Draft, agent: Agent, key: string, value: unknown): void {
  if (agent.origin?.kind !== 'code' || agent.origin.computed.includes(key)) return;
  const { entry, options } = placeInCode(draft, agent);
  const record = (entry ? recordAt(draft.result(), entry.value) : options) ?? refuseEdit(agent);
  if (entry) return setEntry(draft, record, key, value);
  const place = key === 'prompt' ? systemPromptEntry(draft.result(), record) : { record, key };
  // The `tools` option holds only built-in tools, and cannot limit `Agent` to some names.
  const builtIn = (): string[] =>
    unique(
      listField(value)
        .filter((rule) => !parseMcpName(rule))
        .map((rule) => rule.replace(/^(Agent|Task)\(.*/, '$1')),
    );
  setEntry(draft, place.record, place.key, key === 'tools' ? builtIn() : value);
}

/** Rewrites an agent as Claude Code's Markdown, and carries what changed back to wherever it is defined. */
export function updateAgent(draft: Draft, agent: Agent, rewrite: (markdown: string) => string): void {
  const { origin } = agent;
  if (!origin) return draft.update(agent.path, rewrite);
  if (origin.kind === 'user') return;
  const old = currentAgent(draft, agent);
  const { fields, body } = parseFrontmatter(rewrite(markdownOf(readProject(draft.result()), old))) ?? refuseEdit(agent);
  for (const key of unique([...Object.keys(old.fields), ...Object.keys(fields)]).filter((other) => other !== 'name')) {
    const [was, value] = [old.fields[key], fields[key]].map((held) =>
      held !== undefined && LIST_FIELDS.includes(key) ? listField(held) : held,
    );
    if (JSON.stringify(was) === JSON.stringify(value)) continue;
    if (origin.kind === 'code') setInCode(draft, agent, key, value);
    else setManifestField(draft, old, key, value);
  }
  if (body === old.body || (origin.kind === 'code' && origin.computed.includes('prompt'))) return;
  if (origin.kind === 'code') setInCode(draft, agent, 'prompt', body);
  else setManifestPrompt(draft, old, body);
  const plain = (text: string): string => text.replaceAll('\r', '').trim();
  if (plain(currentAgent(draft, agent).body) !== plain(body)) refuseEdit(agent);
}

export function renameInCode(draft: Draft, agent: Agent, name: string): void {
  const { agents, entry } = placeInCode(draft, agent);
  if (name !== agent.name) renameEntry(draft, agents, entry ?? refuseEdit(agent), name);
}

/** `successor` takes over the calls that the manifest says it made. A prompt file that a program reads is left to it. */
export function removeAgent(draft: Draft, agent: Agent, successor = MAIN_NAME): void {
  if (!agent.origin) draft.remove(agent.path);
  if (agent.origin?.kind === 'code') removeEntry(draft, placeInCode(draft, agent).entry ?? refuseEdit(agent));
  removeFromManifest(draft, agent, successor);
}

/** Adds a paragraph to a file, or to the prompt of the agent at that address. */
export function appendAt(draft: Draft, address: string, paragraph: string): void {
  const agent = agentAt(readProject(draft.tree), address);
  if (agent?.origin) updateAgent(draft, agent, (text) => appendParagraph(text, paragraph));
  else draft.write(address, appendParagraph(draft.text(address) ?? '', paragraph));
}
