import { readProject } from '../../project/read-project';
import { textAt, treeOf } from '../../project/tree';
import type { Project } from '../../project/types';
import type { Change } from '../change';
import { runChange } from '../plan';

export const SETTINGS = '.claude/settings.json';

export const agentPath = (name: string) => `.claude/agents/${name}.md`;
export const skillPath = (name: string) => `.claude/skills/${name}/SKILL.md`;

/** An agent's file, by its path. `fields` are lines of frontmatter. */
export function agent(name: string, fields = '', body = `You do the ${name} work.`) {
  const description = fields.includes('description:') ? '' : `description: Use for ${name} work.\n`;
  return { [agentPath(name)]: `---\nname: ${name}\n${description}${fields && `${fields}\n`}---\n\n${body}\n` };
}

export const settings = (value: object) => ({ [SETTINGS]: `${JSON.stringify(value, null, 2)}\n` });

export const projectOf = (...files: Record<string, string>[]) => readProject(treeOf(Object.assign({}, ...files)));

export function changed(project: Project, change: Change) {
  const result = runChange(project, change);
  const after = readProject(result.tree);
  return {
    ...result,
    after,
    text: (path: string) => textAt(result.tree, path),
    line: (id: string) => result.boundary.find((line) => line.id === id),
    lost: result.boundary.filter(({ status }) => status === 'lost').map(({ id }) => id),
    agent: (name: string) => after.agents.find((other) => other.name === name),
  };
}

export const folded = (project: Project, name: string) => changed(project, { kind: 'fold', agent: name });

export const merged = (project: Project, ...agents: string[]) =>
  changed(project, { kind: 'merge', agents, name: 'desk' });
