import type { RunOutcome } from '../../src-main/api/contract';
import { api, isBrowser, watchCalls } from '../state/api';
import { problemOf } from '../state/problem';
import { OUTCOMES } from '../ui/badge';
import { t } from '../ui/i18n';

/** Work that the user did not stay to watch was long enough to be announced. */
export function notifyIfAway(title: string, body: string): void {
  if (!document.hasFocus()) void api.notify(title, body.replaceAll('`', ''));
}

function titleOf({ stopped, evaluation: { verdict, after } }: RunOutcome): string {
  if (verdict) return `${OUTCOMES[verdict].word}: ${after?.title ?? ''}`;
  return stopped ? t('The runs stopped early') : t('The runs have ended');
}

export function announceEndedRuns(): void {
  watchCalls('run', (outcome) => {
    // A browser lets a page ask only just after a click, which starting a run is.
    if (isBrowser) void Notification.requestPermission();
    outcome.then(
      (ended) => notifyIfAway(titleOf(ended), ended.evaluation.headline),
      (error: unknown) => notifyIfAway(t('The runs stopped early'), problemOf(error).message),
    );
  });
}
