import { readProject } from '../../../project/read-project';
import { treeOf } from '../../../project/tree';

export const AGENT_PATH = '.claude/agents/orders.md';

export function projectWith(prompt: string, files: Record<string, string> = {}) {
  const agent = `---\nname: orders\ndescription: Handles orders.\ntools: Bash, Read\n---\n${prompt}\n`;
  return readProject(treeOf({ [AGENT_PATH]: agent, ...files }));
}
