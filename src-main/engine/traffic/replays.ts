import type { ConversationRow, ConversationReplay, TrafficCover } from '../../api/contract';
import { chainOf } from '../../core/changes/plan';
import { parseTask } from '../../core/evals/formats/reading';
import { withTasks } from '../../core/evals/formats/task-edits';
import { refuseRepeatedIds } from '../../core/evals/formats/task-file';
import type { Task } from '../../core/evals/task';
import { foldedFrom } from '../../core/project/skills';
import { freeName } from '../../core/text';
import { busiestChains, chainsOf, coversChain, smallestCover } from '../../core/traffic/chains';
import { replayOf, TRAFFIC_TAG } from '../../core/traffic/replay/replay';
import { traceOf } from '../../core/traffic/to-trace';
import { digest } from '../digest';
import { readConversation } from '../store/conversations';
import { PRIVATE_TASKS_PATH } from '../workspace/task-files';
import type { Workspace } from '../workspace/workspace';
import { heldTraffic } from './facts';

function tasksOf({ taskFiles, newest }: Workspace): Task[] {
  return taskFiles.suite(newest.project).map(({ task }) => task);
}

/** The subagents that a check can name: those of any variant, and those that have become skills. */
function knownAgents({ newest }: Workspace): string[] {
  return chainOf(newest).flatMap(({ project }) => [
    ...project.agents.map(({ callName }) => callName),
    ...project.skills.flatMap((skill) => foldedFrom(skill) ?? []),
  ]);
}

export function draftReplays(workspace: Workspace, ids: number[]): ConversationReplay[] {
  const taken = new Set(tasksOf(workspace).map(({ id }) => id));
  const setting = {
    agents: knownAgents(workspace),
    skills: workspace.baseline.project.skills.map(({ callName }) => callName),
    secrets: workspace.secrets.map(({ value }) => value),
  };
  return ids.map((conversation) => {
    const { row, recording } = readConversation(workspace.store, conversation);
    // The name says nothing of the content, since it goes into reports unmasked.
    const name = `traffic-${row.startedAt.slice(0, 10)}-${digest(recording.marks[0] ?? '').slice(0, 6)}`;
    const id = freeName(name, (candidate) => taken.has(candidate));
    taken.add(id);
    return { conversation, ...replayOf(traceOf(recording), { ...setting, id, folder: recording.folder }) };
  });
}

/** The best to replay come first: those that went well, and of them the short ones. */
function byFitness(first: ConversationRow, second: ConversationRow): number {
  return (
    Math.sign(first.errors) - Math.sign(second.errors) ||
    Number(!first.toolCalls) - Number(!second.toolCalls) ||
    first.modelCalls - second.modelCalls
  );
}

export function coverTraffic(workspace: Workspace, share: number): TrafficCover {
  const { rows } = heldTraffic(workspace.store);
  const known = new Set(knownAgents(workspace));
  const replayed = tasksOf(workspace).filter(({ tags }) => tags.includes(TRAFFIC_TAG));
  const chains = busiestChains(chainsOf(rows.map(({ agents }) => agents)), share).map((chain) => {
    const agents = chain.agents.filter((agent) => known.has(agent));
    return { ...chain, wasCovered: replayed.some(({ checks }) => coversChain(checks.agents ?? [], { agents })) };
  });
  const open = chains.filter(({ wasCovered }) => !wasCovered);
  const candidates = rows.toSorted(byFitness);
  // A trace without the user's words is taken only where no other will do.
  const spoken = smallestCover(
    open,
    candidates.filter(({ turns }) => turns > 0),
  );
  const silent = smallestCover(
    open.filter((chain) => !spoken.some(({ agents }) => coversChain(agents, chain))),
    candidates,
  );
  return {
    chains,
    drafts: draftReplays(
      workspace,
      [...spoken, ...silent].map(({ id }) => id),
    ),
  };
}

export function saveReplays(workspace: Workspace, tasks: Task[]): void {
  const file = PRIVATE_TASKS_PATH;
  const checked = tasks.map((task) => parseTask(task, { file }));
  refuseRepeatedIds([
    ...workspace.taskFiles.suite(workspace.newest.project),
    ...checked.map((task) => ({ task, file })),
  ]);
  if (checked.length > 0) workspace.taskFiles.rewritePrivate((text) => withTasks(text, checked));
}
