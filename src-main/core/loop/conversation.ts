import type Anthropic from '@anthropic-ai/sdk';
import { findSkill, mainHolder } from '../project/access';
import type { Agent } from '../project/types';
import type { AgentEvent, TraceEvent } from '../trace/events';
import { carryOn } from './agent-loop';
import { type Call, type Context, openContext } from './context';
import type { ContextSpec } from './contexts';
import { runTool } from './dispatch';
import { firstStep } from './first-step';
import { CACHE_MARK } from './model-step';
import { dialogueText, hear } from './played-user';
import { modelOf } from './pricing';
import { Stop } from './recorder';
import { type RunSetup, RunState, type Scene } from './run-state';
import { loadSkill, openingOf } from './subagents';
import { verified } from './verifier';

/** They differ from task to task, so they come after a breakpoint that lets all tasks share the rest. */
function withCircumstances(spec: ContextSpec, { customer, time }: Scene): ContextSpec {
  const texts = [customer && `The signed-in customer is ${customer}.`, time && `The current time is ${time}.`];
  const added = texts.flatMap((text) => (text ? [{ type: 'text' as const, text }] : []));
  if (added.length === 0) return spec;
  const shared = spec.system.with(-1, { ...(spec.system.at(-1) as Anthropic.TextBlockParam), ...CACHE_MARK });
  return { ...spec, system: [...shared, ...added] };
}

/** Gives each turn to whoever has the conversation: the main loop, or a subagent after a full handoff. */
class Conversation {
  private readonly run: RunState;
  private readonly main: Context;
  private readonly subagents = new Map<Agent, Context>();
  /** How much of the dialogue each context has seen. */
  private readonly seen = new Map<Context, number>();
  private holder: Agent | null = null;

  constructor(run: RunState) {
    const { project, contexts, scene, model } = run.setup;
    this.run = run;
    const spec = withCircumstances(contexts(mainHolder(project), true), scene);
    this.main = openContext({ run, spec, runTool, model, parent: null, depth: 0 });
  }

  async takeTurn(text: string, eventId: number): Promise<void> {
    for (const context of [this.main, ...this.subagents.values()])
      Object.assign(context, { turns: 0, activeSkills: [] });
    const findings = eventId === 0 ? await firstStep(this.run, text) : '';
    let note = this.holder
      ? await this.speakAs(
          this.holder,
          text,
          { name: 'Agent', input: { prompt: text }, requestedBy: eventId },
          null,
          'kept',
        )
      : await this.speak(this.main, (await this.expandCommand(text, eventId)) + findings);
    while (note !== null) {
      this.holder = null;
      note = await this.speak(this.main, this.briefing(this.main, note));
    }
  }

  /** A turn such as `/close-day north` stands for that command's text. */
  private async expandCommand(turn: string, requestedBy: number): Promise<string> {
    const [, name = '', args] = /^\/(\S+)\s*([\s\S]*)$/.exec(turn) ?? [];
    const skill = findSkill(this.run.setup.project, name);
    if (!skill) return turn;
    return (await loadSkill(this.main, skill, args, { name: 'Skill', input: { skill: name, args }, requestedBy })).text;
  }

  private briefing(context: Context, note: string): string {
    const unseen = dialogueText(this.run.dialogue.slice(this.seen.get(context) ?? 0));
    return `You have the conversation now, and the user reads your reply. The agent before you says: ${note}${unseen && `\n\nWhat has been said:\n${unseen}`}`;
  }

  /** Null once the user has a reply. Otherwise the note with which the conversation goes back to the main loop. */
  private async speak(context: Context, message: Anthropic.MessageParam['content']): Promise<string | null> {
    const answer = await verified(context, await carryOn(context, message));
    if (answer) this.run.dialogue.push({ speaker: 'Assistant', text: answer.text });
    this.seen.set(context, this.run.dialogue.length);
    const { handoff } = context;
    context.handoff = null;
    if (!handoff || this.run.isOver) return null;
    const { agent, note, call } = handoff;
    return agent
      ? this.speakAs(agent, this.briefing(this.contextOf(agent), note), call, context.parent, 'taken')
      : note;
  }

  private contextOf(agent: Agent): Context {
    const { run } = this;
    const { contexts, scene, model } = run.setup;
    const spec = withCircumstances(contexts({ agent, isMain: false, hasConversation: true }, true), scene);
    const context =
      this.subagents.get(agent) ??
      openContext({ run, spec, runTool, model: modelOf(agent, model), parent: null, depth: 1 });
    this.subagents.set(agent, context);
    return context;
  }

  private async speakAs(
    agent: Agent,
    message: string,
    call: Call,
    parent: number | null,
    handoff: AgentEvent['handoff'],
  ): Promise<string | null> {
    const { run } = this;
    const event = run.begin({
      kind: 'agent',
      parent,
      ...call,
      name: agent.callName,
      result: '',
      isError: false,
      handoff,
    });
    const context = this.contextOf(agent);
    context.parent = event.id;
    this.holder = agent;
    try {
      const note = await this.speak(
        context,
        context.messages.length === 0 ? openingOf(context, message, call.requestedBy) : message,
      );
      event.result = note ?? run.dialogue.at(-1)?.text ?? '';
      return note;
    } catch (error) {
      Object.assign(event, { result: 'The run ended before this subagent answered.', isError: true });
      throw error;
    } finally {
      run.end(event);
    }
  }
}

/** Plays a conversation until its user has no more to say. A run that reaches a limit ends with a stop event. */
export async function runConversation(setup: RunSetup): Promise<TraceEvent[]> {
  const run = new RunState(setup);
  const conversation = new Conversation(run);
  try {
    while (!run.isOver) {
      const heard = await hear(run, () => setup.user.nextTurn(), setup.player);
      if (!heard) break;
      if (setup.renewsBudgets) run.renewBudgets();
      await conversation.takeTurn(heard.text, run.note({ kind: 'user', parent: null, ...heard }));
    }
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    run.note({ kind: 'stop', parent: null, reason: error.reason, text: error.message });
  }
  return run.events;
}
