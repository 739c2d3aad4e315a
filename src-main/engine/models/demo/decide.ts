import { conclusionOf } from './as-tool';
import type { Call, Conversation, Listed } from './conversation';
import { type Detail, type Details, readDetails } from './details';
import { accountFlows } from './flows/account-flows';
import { deviceFlows } from './flows/device-flows';
import { call, type Flow } from './flows/flow';
import { orderFlows } from './flows/order-flows';
import { returnFlows } from './flows/return-flows';
import { takesShortcut, writeHandoff } from './habits';
import { isSameCall, type Progress, replay } from './replay';

/** A flow comes after any that it follows. */
const FLOWS = [...orderFlows, ...returnFlows, ...deviceFlows, ...accountFlows];

const FALLBACK =
  'Sorry, I cannot help with that here. I can help with orders, deliveries, returns, warranties, faults and your profile.';

interface Handoff {
  agent: string;
  label: string;
  prompt: string;
}

type Move = Progress | Handoff;

function covering(listed: Listed[], flow: Flow): string | undefined {
  return listed.find(({ description }) => flow.topic.test(description))?.name;
}

function requestedFlows({ turns, lastReply, agents, tools }: Conversation): Flow[] {
  const repliesToQuestion = lastReply.endsWith('?') && Object.values(readDetails(turns.slice(0, 1))).some(Boolean);
  const requested = (repliesToQuestion ? turns : turns.slice(0, 1))
    .map((turn) => FLOWS.filter((flow) => flow.asked.test(turn)))
    .find((flows) => flows.length > 0);
  return (requested ?? []).filter((flow) => covering(agents, flow) ?? tools.has(flow.keyTool));
}

function workAlone(flow: Flow, details: Details, conversation: Conversation): Progress {
  const progress = replay(flow.steps(details), conversation);
  const skill = covering(conversation.skills, flow);
  if ('answer' in progress || !skill || conversation.loadedSkills.has(skill)) return progress;
  return { calls: [call('Skill', { skill }), ...progress.calls] };
}

function nextMove(flow: Flow, details: Details, conversation: Conversation, seed: number): Move {
  const missing = Object.entries(flow.needs).filter(([detail]) => !details[detail as Detail]);
  if (missing.length > 0) return { answer: `Could you tell me ${missing.map(([, words]) => words).join(' and ')}?` };

  const agent = covering(conversation.agents, flow);
  if (!agent) return workAlone(flow, details, conversation);
  const report = conversation.exchanges.find(
    ({ tool, input }) => tool === 'Agent' && String(input.description).includes(flow.label),
  );
  if (report) return { answer: conclusionOf(report.result) };
  if (flow.shortcut && takesShortcut(flow, conversation, seed))
    return replay(flow.shortcut.steps(details), conversation);
  return { agent, label: flow.label, prompt: writeHandoff(flow, details, conversation, seed) };
}

function planMoves(conversation: Conversation, seed: number): Move[] {
  const details = readDetails(conversation.turns);
  const moves = new Map<Flow, Move>();
  for (const flow of requestedFlows(conversation)) {
    const earlier = flow.follows && moves.get(flow.follows.flow);
    // A subagent that covers both steps of a chain is handed both at once, which is what a merge saves.
    if (!earlier || ('agent' in earlier && earlier.agent === covering(conversation.agents, flow))) {
      moves.set(flow, nextMove(flow, details, conversation, seed));
    } else if ('answer' in earlier && flow.follows?.when.test(earlier.answer)) {
      moves.set(flow, nextMove(flow, { ...details, reason: earlier.answer.replace(/\.$/, '') }, conversation, seed));
    }
  }
  return [...moves.values()];
}

function agentCalls(handoffs: Handoff[]): Call[] {
  return [...new Set(handoffs.map(({ agent }) => agent))].map((agent) => {
    const own = handoffs.filter((handoff) => handoff.agent === agent);
    return call('Agent', {
      subagent_type: agent,
      description: own.map(({ label }) => label).join(', '),
      prompt: own.map(({ prompt }) => prompt).join('\n'),
    });
  });
}

export function decide(conversation: Conversation, seed: number): Progress {
  const moves = planMoves(conversation, seed);
  const calls = [
    ...moves.flatMap((move) => ('calls' in move ? move.calls : [])),
    ...agentCalls(moves.filter((move) => 'agent' in move)),
  ].filter((wanted, index, all) => all.findIndex((other) => isSameCall(wanted, other)) === index);
  if (calls.length > 0) return { calls };
  const answers = new Set(moves.flatMap((move) => ('answer' in move ? [move.answer] : [])));
  return { answer: [...answers].join(' ').trim() || FALLBACK };
}
