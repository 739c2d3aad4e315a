import type { DropChange, DropPreview } from '../../api/canvas-contract';
import { completeAsTool } from '../../core/changes/as-tool';
import type { Change } from '../../core/changes/change';
import { findAgent } from '../../core/changes/find-agent';
import { completeMerge } from '../../core/changes/merge/merge';
import { runChange } from '../../core/changes/plan';
import { unique } from '../../core/collections';
import { readProject } from '../../core/project/read-project';
import { shortToolName } from '../../core/project/tool-names';
import type { Project } from '../../core/project/types';
import { estimateTokens } from '../../core/text';
import type { Scoreboard } from '../evals/scoreboard';
import { contextView } from './variant-view';

function completed(project: Project, change: DropChange): Change {
  if (change.kind === 'merge') return completeMerge(project, change);
  return change.kind === 'as-tool' ? completeAsTool(change) : change;
}

function toolsJoined(project: Project, members: string[]): string[] {
  const [own, ...others] = members.map((member) => findAgent(project, member).tools);
  return own ? unique(others.flatMap((tools) => tools ?? ['*'])).filter((tool) => !own.includes(tool)) : [];
}

export function describeDrop(board: Scoreboard, change: DropChange): DropPreview {
  const { newest } = board.workspace;
  const result = runChange(newest.project, completed(newest.project, change));
  const project = readProject(result.tree);
  const listed = board.mcpTools(newest);
  const tokensOf = (side: Project): number => {
    const { system, tools, skills } = contextView(side, listed);
    return system + tools + skills;
  };
  const made = result.successions.find(({ to }) => to.kind === 'skill')?.to.name;
  const skill = project.skills.find(({ callName }) => callName === made);
  const gained = change.kind === 'merge' ? toolsJoined(newest.project, change.agents) : result.toolsGained;
  return {
    title: result.title,
    toolsGained: gained.map(shortToolName),
    contextAdded: tokensOf(project) - tokensOf(newest.project),
    loadedTokens: skill ? estimateTokens(skill.body) : null,
    atRisk: result.boundary.filter(({ status }) => status === 'lost').map(({ title }) => title),
  };
}
