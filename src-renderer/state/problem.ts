import type { Problem } from '../../src-main/api/contract';
import { t } from '../ui/i18n';

/** A failure that the window can explain carries its problem as the error's cause. */
export function problemOf(error: unknown): Problem {
  const { message, cause } = error instanceof Error ? error : new Error(String(error));
  if (typeof cause === 'object' && cause !== null && 'nextStep' in cause) return cause as Problem;
  return { code: 'unexpected', message, nextStep: t('Try again. If it repeats, report it as a bug.') };
}

export function problemError(problem: Problem): Error {
  return new Error(problem.message, { cause: problem });
}
