import { unique } from '../../collections';
import { callersOf } from '../../project/manifest-agents';
import { parseToolRule } from '../../project/tool-names';
import { folderOf, joinPath } from '../../project/tree';
import type { Agent } from '../../project/types';
import { lineEndingOf, withLineEnding } from '../../text';
import { removeAgent, renameInCode, updateAgent } from '../editing/agent-edits';
import type { Draft } from '../editing/draft';
import { renderFields } from '../editing/frontmatter-edits';
import { manifestEntryOf, removeFromManifest, setInManifest, writePromptFile } from '../editing/manifest-edits';

export interface MergedDefinition {
  callName: string;
  fields: { name: string; description: string; model?: string; tools?: unknown };
  prompt: string;
}

/** Where the first member's file lies. */
export function pathFor(members: Agent[], name: string): string {
  return joinPath(folderOf(members[0]?.path ?? ''), `${name}.md`);
}

function writeToManifest(draft: Draft, members: Agent[], { callName, fields, prompt }: MergedDefinition): string {
  const entries = members.map((member) => manifestEntryOf(draft, member) ?? {});
  const callers = entries.flatMap(callersOf).filter(({ from }) => !members.some(({ name }) => name === from));
  for (const member of members) removeAgent(draft, member, callName);
  const path = writePromptFile(draft, callName, `${prompt}\n`, entries[0]?.prompt);
  setInManifest(draft, ['agents', callName], {
    description: fields.description,
    prompt: path,
    model: fields.model,
    tools: unique(members.flatMap(({ tools }) => tools ?? [])).filter((rule) => parseToolRule(rule).tool !== 'Agent'),
    callers: [...new Map(callers.map((caller) => [JSON.stringify(caller), caller])).values()],
  });
  return path;
}

/** Puts the merged agent in its members' place, in the form that they had. Returns the file that holds its prompt. */
export function writeMerged(draft: Draft, members: [Agent, ...Agent[]], merged: MergedDefinition): string {
  const { callName, fields, prompt } = merged;
  const [first, ...others] = members;
  const frontmatter = `---\n${renderFields(fields)}---\n`;
  let path = first.path;
  if (first.origin?.kind === 'manifest') {
    path = writeToManifest(draft, members, merged);
  } else if (first.origin) {
    for (const member of others) removeAgent(draft, member, callName);
    updateAgent(draft, first, () => frontmatter + prompt);
    renameInCode(draft, first, callName);
    removeFromManifest(draft, first, callName);
  } else {
    path = pathFor(members, fields.name);
    const lineEnding = lineEndingOf(draft.text(first.path) ?? '');
    for (const member of members) (member.path === path ? removeFromManifest : removeAgent)(draft, member, callName);
    draft.write(path, withLineEnding(`${frontmatter}\n${prompt}\n`, lineEnding));
  }
  if (members.some(({ handoff }) => handoff)) setInManifest(draft, ['agents', callName, 'handoff'], true);
  return path;
}
