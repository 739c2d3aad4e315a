import { z } from 'zod';
import { listNames } from '../text';
import type { Agent } from './types';

const HEADING = '## Called as a tool';
/** The input that every call has: its prompt. */
export const REQUEST_INPUT = 'request';

const resultSchema = z.object({
  conclusion: z.string().min(1),
  evidence: z.array(z.unknown()),
  actions: z.array(z.unknown()),
  caveats: z.array(z.unknown()),
});

/** The contract is plain prompt text, so that it also binds in Claude Code, which does not validate it. */
export function contractText(inputs: readonly string[]): string {
  return `${HEADING}

Required inputs: ${listNames(inputs, Infinity)}.

You do not talk to the user. If an input is missing, say so in \`caveats\` and take no action.

Answer with one JSON object and nothing else, with these keys:

- \`conclusion\`: the answer, as a string.
- \`evidence\`: a list of the facts that it rests on, each with its source.
- \`actions\`: a list of what you changed, empty if nothing.
- \`caveats\`: a list of what is uncertain or was left undone.`;
}

/** Null for an agent that is not called as a tool. */
export function requiredInputs({ body }: Agent): string[] | null {
  const line = new RegExp(`^${HEADING}\\s+Required inputs: (.*)`, 'm').exec(body)?.[1];
  return line === undefined ? null : [...line.matchAll(/`([^`]+)`/g)].map(([, name = '']) => name);
}

export function missingInputs(inputs: readonly string[], prompt: string): string[] {
  const isGiven = (name: string): boolean =>
    new RegExp(`${RegExp.escape(name)}["'\`*]*[ \\t]*[:=：]\\s*\\S`, 'i').test(prompt);
  return inputs.filter((name) => name !== REQUEST_INPUT && !isGiven(name));
}

/** The JSON value in an answer, which models often wrap in a code fence. Undefined where there is none. */
export function parseJsonAnswer(answer: string): unknown {
  try {
    return JSON.parse(/```(?:json)?\s*([\s\S]*?)```\s*$/.exec(answer)?.[1] ?? answer);
  } catch {
    return undefined;
  }
}

/** What is wrong with a result, or null. */
export function resultFault(answer: string): string | null {
  const value = parseJsonAnswer(answer);
  if (value === undefined) return 'it is not one JSON object';
  const { error } = resultSchema.safeParse(value);
  return error ? error.issues.map((issue) => `${issue.path.join('.') || 'result'}: ${issue.message}`).join('; ') : null;
}
