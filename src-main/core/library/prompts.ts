import { splitSections } from '../changes/editing/markdown';
import { textAt } from '../project/tree';
import type { Agent, Project } from '../project/types';
import { lineAt } from '../text';

/** Text that a context starts with. */
export interface PromptFile {
  path: string;
  body: string;
  /** The one-based line of the file at which the body starts. */
  firstLine: number;
  /** Null for a `CLAUDE.md` file, which every context reads. */
  agent: Agent | null;
}

export function agentPrompt({ tree }: Project, agent: Agent): PromptFile {
  const text = textAt(tree, agent.path) ?? '';
  return { path: agent.path, body: agent.body, firstLine: lineAt(text, text.length - agent.body.length), agent };
}

export function systemPromptFiles(project: Project): PromptFile[] {
  return [
    ...(project.mainAgent ? [agentPrompt(project, project.mainAgent)] : []),
    ...project.memory.map(({ path, text }) => ({ path, body: text, firstLine: 1, agent: null })),
  ];
}

export interface PromptSection {
  title: string;
  depth: number;
  /** The one-based line of its heading in the file. */
  line: number;
  /** From its heading to the next of the same depth or less, so with its subsections. */
  lines: string[];
}

export function sectionsOf({ body, firstLine }: Pick<PromptFile, 'body' | 'firstLine'>): PromptSection[] {
  const sections: PromptSection[] = [];
  let open: PromptSection[] = [];
  let line = firstLine;
  for (const { title, lines } of splitSections(body.split('\n'), 6)) {
    if (title !== '') {
      const section = { title, depth: /^#*/.exec(lines[0] ?? '')?.[0].length ?? 0, line, lines: [] };
      open = [...open.filter(({ depth }) => depth < section.depth), section];
      sections.push(section);
    }
    for (const section of open) for (const text of lines) section.lines.push(text);
    line += lines.length;
  }
  return sections;
}
