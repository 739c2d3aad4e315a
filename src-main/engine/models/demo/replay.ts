import { isDeepStrictEqual } from 'node:util';
import type { Call, Conversation, Exchange } from './conversation';
import type { Steps } from './flows/flow';

/** Where a flow stands: it has an answer, or waits for these calls. */
export type Progress = { answer: string } | { calls: Call[] };

export function isSameCall(first: Call, second: Call): boolean {
  return first.tool === second.tool && isDeepStrictEqual(first.input, second.input);
}

function advance(steps: Steps, conversation: Conversation, results: string[]): Progress {
  const step = steps.next(results);
  if (step.done) return { answer: step.value };
  const resultOf = (call: Call): Exchange | undefined => conversation.exchanges.find((past) => isSameCall(past, call));
  const calls = step.value.filter((call) => !resultOf(call));
  if (calls.some((call) => !conversation.tools.has(call.tool))) return { answer: 'Sorry, I lack a tool for that.' };
  if (calls.length > 0) return { calls };
  const exchanges = step.value.flatMap((call) => resultOf(call) ?? []);
  const refusal = exchanges.find((exchange) => exchange.failed);
  if (refusal) return { answer: `Sorry. ${refusal.result}` };
  return advance(
    steps,
    conversation,
    exchanges.map((exchange) => exchange.result),
  );
}

/** The model keeps no state, so each request runs a flow from the top against the results already in it. */
export function replay(steps: Steps, conversation: Conversation): Progress {
  try {
    return advance(steps, conversation, []);
  } catch {
    // A fixture or an edited server may answer in any shape.
    return { answer: 'Sorry, I could not make sense of the records for that.' };
  }
}
