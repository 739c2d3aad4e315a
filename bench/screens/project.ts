import { join } from 'node:path';
import { agentFile, ROOT, writeFiles } from '../../e2e/launch';
import type { TraceEvent } from '../../src-main/core/trace/events';
import { summarise } from '../../src-main/core/trace/summary';
import { standingsFor } from '../../src-main/engine/methods/open-project';
import { UserSettings } from '../../src-main/engine/settings/user-settings';
import type { NewRun } from '../../src-main/engine/store/run-store';
import { Workspace } from '../../src-main/engine/workspace/workspace';

export const RUNS = 5000;
export const STEPS = 20_000;
export const LONG_TASKS = ['long-a', 'long-b'];

const SHORT_TASKS = Array.from({ length: 50 }, (_, index) => `task-${index}`);
const RESULT = JSON.stringify({ order: '4417', status: 'shipped', note: 'Left the depot this morning. '.repeat(6) });

/** Model calls and tool calls in turn, each request following the last. Every `oddEvery`th call is to another tool. */
function eventsOf(steps: number, oddEvery: number): TraceEvent[] {
  return Array.from({ length: steps }, (_, id): TraceEvent => {
    const span = { id, parent: null, start: id * 100, end: id * 100 + 90 };
    const turn = Math.ceil(id / 2);
    const call = {
      name: turn % oddEvery === 0 ? 'mcp__shop__search' : `mcp__shop__get_${turn % 7}`,
      input: { id: turn },
    };
    if (id === 0) return { ...span, kind: 'user', text: 'Where is order 4417?' };
    if (id % 2 === 0)
      return {
        ...span,
        ...call,
        kind: 'tool',
        result: RESULT,
        isError: false,
        isAction: false,
        source: 'live',
        requestedBy: id - 1,
      };
    const isLast = id === steps - 1;
    return {
      ...span,
      kind: 'model',
      model: 'claude-sonnet-5',
      text: isLast ? 'It has shipped.' : '',
      calls: isLast ? [] : [call],
      stopReason: isLast ? 'end_turn' : 'tool_use',
      usage: { input: 20, output: 10, cacheRead: id, cacheWrite: 0 },
      costUsd: 0.001,
      waitedMs: 0,
      context: { system: 800, tools: 400, skills: 0, messages: id },
      sent:
        id === 1
          ? {
              system: [{ type: 'text', text: 'Help.' }],
              tools: [],
              follows: null,
              added: [{ role: 'user', content: 'Where is order 4417?' }],
            }
          : {
              system: 1,
              tools: 1,
              follows: id - 2,
              added: [
                { role: 'assistant', content: [{ type: 'tool_use', id: `t${id}`, ...call }] },
                { role: 'user', content: [{ type: 'tool_result', tool_use_id: `t${id}`, resultOf: id - 1 }] },
              ],
            },
    };
  });
}

/** A project whose store holds thousands of short runs, and two very long ones that differ here and there. */
export function writeProject(dir: string, home: string): void {
  const tasks = [...LONG_TASKS, ...SHORT_TASKS].map((id) => ({
    id,
    turns: id,
    checks: { answer_contains: 'shipped' },
  }));
  writeFiles(dir, { ...agentFile('orders'), '.loopfold/tasks.yaml': JSON.stringify({ version: 1, tasks }) });
  const workspace = new Workspace(dir, new UserSettings({ LOOPFOLD_HOME: home }), join(ROOT, 'resources'));
  const variant = workspace.newest;
  const { board } = standingsFor(workspace, variant);
  const [setup, source] = [board.setupKey(variant), board.sourceOf(variant)];
  const runs = Array.from({ length: RUNS }, (_, index): NewRun => {
    const isLong = index < LONG_TASKS.length;
    const task = board.tasks[isLong ? index : LONG_TASKS.length + (index % SHORT_TASKS.length)]!;
    const events = eventsOf(isLong ? STEPS : 6, index % 2 ? 40 : Infinity);
    const origin = { taskId: task.id, variant: variant.id, source };
    const at = new Date(Date.now() - index * 1000).toISOString();
    return [
      { setup, task: board.taskKey(task), repeat: index },
      { at, origin, summary: summarise(events), events: JSON.stringify(events) },
    ];
  });
  workspace.store.addRuns(runs);
  workspace.store.close();
}
