import type { Conversation } from './conversation';

const EVIDENCE_LENGTH = 120;

/** A main loop's prompt may describe the shape as well, but a main loop can delegate. */
export function answersAsTool({ system, tools }: Conversation): boolean {
  return !tools.has('Agent') && ['JSON', 'conclusion', 'evidence', 'caveats'].every((word) => system.includes(word));
}

export function toReport(conclusion: string, { exchanges }: Conversation): string {
  const succeeded = exchanges.filter((exchange) => !exchange.failed && exchange.tool !== 'Skill');
  const reads = succeeded.filter((exchange) => /^(?:get|read)_/.test(exchange.tool));
  return JSON.stringify({
    conclusion,
    evidence: reads.map(({ tool, result }) => `${tool}: ${result.slice(0, EVIDENCE_LENGTH)}`),
    actions: succeeded.filter((exchange) => !reads.includes(exchange)).map(({ tool, result }) => `${tool}: ${result}`),
    caveats: exchanges.filter((exchange) => exchange.failed).map((exchange) => exchange.result),
  });
}

/** What a subagent concluded, whether it answered in prose or in the shared shape. */
export function conclusionOf(result: string): string {
  const quoted = /"conclusion":\s*("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-f]{4})*")/i.exec(result)?.[1];
  return quoted ? (JSON.parse(quoted) as string) : result;
}
