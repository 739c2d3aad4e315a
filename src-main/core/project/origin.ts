import { stringify } from 'yaml';
import { memoize } from '../memoize';
import { lineAt } from '../text';
import type { FileTree, TreeFile } from './tree';
import type { Agent, Project, Skill } from './types';

/** What a program's own main loop is called, where no agent file stands for it. */
export const MAIN_NAME = 'main';

export type OriginKind = 'file' | 'code' | 'computed' | 'manifest' | 'user';

export function originOf({ origin }: Agent | Skill): OriginKind {
  return origin?.kind === 'code' && origin.computed.length > 0 ? 'computed' : (origin?.kind ?? 'file');
}

export function hasComputedPrompt({ origin }: Agent): boolean {
  return origin?.kind === 'code' && origin.computed.includes('prompt');
}

/** Where a prompt lies that is one value in a file, and not the file's body. */
function embeddedAt({ origin }: Agent): { path: string; line: number } | null {
  return origin && origin.kind !== 'user' ? origin.promptAt : null;
}

/** Tells an agent from the others in its file: `src/app.ts#billing`, or the path alone where it has the file to itself. */
export function addressOf(agent: Agent): string {
  return embeddedAt(agent) ? `${agent.path}#${agent.name}` : agent.path;
}

export function agentAt({ agents }: Project, address: string): Agent | undefined {
  return agents.find((agent) => addressOf(agent) === address);
}

/** A file of the project or, where they were asked for, of the user's own definitions. */
export function fileAt(tree: FileTree, path: string): TreeFile | undefined {
  return tree.files.get(path) ?? tree.user?.files.get(path);
}

/** Text that instructs a model, and where its lines stand. */
export interface Prompt {
  path: string;
  file: TreeFile;
  /** The lines of `path` that come before the text. */
  skipped: number;
}

const bodyAsFile = memoize(({ body }: Agent): TreeFile => ({ text: body }));

export function promptOf({ tree }: Project, agent: Agent): Prompt {
  const place = embeddedAt(agent);
  if (place) return { path: place.path, file: bodyAsFile(agent), skipped: place.line - 1 };
  return { path: agent.path, file: fileAt(tree, agent.path) ?? bodyAsFile(agent), skipped: 0 };
}

/** The line of its file on which an agent's body begins. */
export function bodyLine(project: Project, agent: Agent): number {
  const { file, skipped } = promptOf(project, agent);
  const text = file.text ?? '';
  return skipped + lineAt(text, text.length - agent.body.length);
}

/** An agent as a Claude Code file, wherever it is defined. */
export function markdownOf({ tree }: Project, agent: Agent): string {
  const isFile = !agent.origin || agent.origin.kind === 'user';
  return isFile
    ? (fileAt(tree, agent.path)?.text ?? '')
    : `---\n${stringify(agent.fields, { lineWidth: 0 })}---\n${agent.body}`;
}

/** The project as others would get it, without the user's own agents and skills. */
export function withoutUserFiles(tree: FileTree): FileTree {
  return tree.user ? { files: tree.files, links: tree.links } : tree;
}
