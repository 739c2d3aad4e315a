import { createContext, Script } from 'node:vm';
import { toRegExp } from '../../core/evals/formats/reading';
import { LoopfoldError } from '../../core/problem';

const TIME_LIMIT_MS = 1000;
/** With one plain repeat or none, a pattern cannot backtrack for long on an answer of ordinary length. */
const SHORT_TEXT = 4000;

let sandbox: { work?: () => unknown } | undefined;
const callWork = new Script('work()');

function isHarmless({ source }: RegExp, length: number): boolean {
  return (
    length <= SHORT_TEXT &&
    source.length < 100 &&
    (source.match(/[*+{]/g)?.length ?? 0) <= 1 &&
    (source.match(/\?/g)?.length ?? 0) <= 3 &&
    !/\)[*+{]/.test(source)
  );
}

/** The timeout of a script is the one way to interrupt a regular expression. */
function withinTimeLimit<Result>(pattern: RegExp, length: number, work: () => Result): Result {
  if (isHarmless(pattern, length)) return work();
  sandbox ??= createContext({});
  sandbox.work = work;
  try {
    return callWork.runInContext(sandbox, { timeout: TIME_LIMIT_MS }) as Result;
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new LoopfoldError({
      code: 'runaway-pattern',
      message: `The pattern /${pattern.source}/ ran for more than a second and was stopped.`,
      nextStep: 'Rewrite it without a repeat inside a repeat, such as (a+)+. Stored runs are regraded for free.',
    });
  }
}

export function firstMatch(pattern: string, text: string): string | null {
  const expression = toRegExp(pattern);
  return withinTimeLimit(expression, text.length, () => expression.exec(text)?.[0] ?? null);
}

export function matchLines(pattern: string, flags: string, lines: readonly string[]): number[] {
  const expression = new RegExp(pattern, flags);
  const longest = lines.reduce((most, { length }) => Math.max(most, length), 0);
  return withinTimeLimit(expression, longest, () =>
    [...lines.keys()].filter((index) => expression.test(lines[index] ?? '')),
  );
}

/** Each match, or its first group. */
export function matchAll(pattern: string, text: string): string[] {
  const expression = new RegExp(pattern, 'g');
  return withinTimeLimit(expression, text.length, () =>
    [...text.matchAll(expression)].map(([whole, group]) => group ?? whole),
  );
}
