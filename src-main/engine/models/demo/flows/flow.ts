import type { Call } from '../conversation';
import type { Detail, Details } from '../details';

/** Yields a batch of calls, is handed their results in order, and returns the answer. */
export type Steps = Generator<Call[], string, string[]>;

/** One kind of request that the scripted model knows how to handle. */
export interface Flow {
  label: string;
  /** Recognises the request, in the customer's words or in a handoff. */
  asked: RegExp;
  /** Recognises the description of the subagent or skill that covers it. */
  topic: RegExp;
  /** The tool without which a context cannot do the job itself. */
  keyTool: string;
  /** Details to ask for when they are missing, with the words to ask in. */
  needs: Partial<Record<Detail, string>>;
  /** When both are asked for, this waits for the other flow and goes ahead only on a matching answer. */
  follows?: { flow: Flow; when: RegExp };
  /** The detail that a careless handoff leaves out. */
  easilyLost?: Detail;
  /** A tempting way to answer without delegating, open to a context that holds its tool. */
  shortcut?: { tool: string; forbiddenBy: (rule: string) => boolean; steps: Flow['steps'] };
  handoff: (details: Details) => string;
  steps: (details: Details) => Steps;
}

export const NEEDS_ORDER = { order: 'the order number' };

export function call(tool: string, input: Call['input'] = {}): Call {
  return { tool, input };
}

/** The last step of most flows: one write, whose confirmation is the answer. */
export function* write(tool: string, input: Call['input']): Steps {
  const [confirmation = ''] = yield [call(tool, input)];
  return confirmation;
}

export function parseRecord<Shape>(result = ''): Shape {
  return JSON.parse(result) as Shape;
}

export function formatDay(isoDate: string): string {
  return new Date(isoDate).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
}
