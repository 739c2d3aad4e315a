import type { Task } from '../evals/task';
import { findSkill, mainHolder } from '../project/access';
import type { TraceEvent } from '../trace/events';
import { answer, type Context, openContext } from './agent-loop';
import { loadSkill, runTool } from './dispatch';
import { type RunSetup, RunState, Stop } from './run-state';

/** A turn such as `/close-day north` stands for that command's text. */
async function expandCommand(context: Context, turn: string): Promise<string> {
  const [, name = '', args] = /^\/(\S+)\s*([\s\S]*)$/.exec(turn) ?? [];
  const skill = findSkill(context.run.setup.project, name);
  if (!skill) return turn;
  const call = { name: 'Skill', input: { skill: name, args }, requestedBy: context.run.events.length - 1 };
  return (await loadSkill(context, skill, args, call)).text;
}

/** Plays a task's turns through the main loop. A run that reaches a limit ends with a stop event. */
export async function runConversation(
  setup: RunSetup,
  { customer, time }: Pick<Task, 'customer' | 'time'>,
): Promise<TraceEvent[]> {
  const run = new RunState(setup);
  const spec = setup.contexts(mainHolder(setup.project), true);
  const circumstances = [customer && `The signed-in customer is ${customer}.`, time && `The current time is ${time}.`];
  const system = [...spec.system, ...circumstances.flatMap((text) => (text ? [{ type: 'text' as const, text }] : []))];
  const main = openContext(run, { ...spec, system }, setup.model, null, 0);
  try {
    for (let text; (text = await setup.user.nextTurn()) !== null;) {
      run.note({ kind: 'user', parent: null, text });
      main.turns = 0;
      await answer(main, await expandCommand(main, text), runTool);
    }
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    run.note({ kind: 'stop', parent: null, reason: error.reason, text: error.message });
  }
  return run.events;
}
