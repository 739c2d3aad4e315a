import type { ReactNode } from 'react';
import type { Suggestion } from '../../src-main/api/contract';
import { addChange } from '../state/plan-actions';
import { attempt, openDialog, showScreen } from '../state/view';
import { useWorkspace } from '../state/workspace';
import { Badge } from '../ui/badge';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { Empty, Prose } from '../ui/notes';
import { useFirstFew } from './first-few';
import { describeSaving } from './forecast';

export function titleOf({ kind, agents: [name, other] }: Suggestion): string {
  return {
    merge: () => t('Merge {{name}} and {{other}}', { name, other }),
    keep: () => t('Keep {{name}}', { name }),
    'as-tool': () => t('Call {{name}} as a tool', { name }),
    fold: () => t('Fold {{name}}', { name }),
    'remove-unused': () => t('Remove {{name}}', { name }),
  }[kind]();
}

/** A merge has choices to make. Any other change is shown on the canvas with its report, ready to check or undo. */
export async function takeSuggestion({ change }: Suggestion): Promise<void> {
  if (change.kind === 'merge') openDialog({ kind: 'merge', agents: change.agents });
  else await addChange(change);
  showScreen('canvas');
}

export function Queue({ suggestions }: { suggestions: Suggestion[] }): ReactNode {
  const [shown, more] = useFirstFew(suggestions);
  const isBusy = useWorkspace(({ activities }) => Boolean(activities.autopilot));
  if (suggestions.length === 0)
    return (
      <Empty
        title={t('Nothing left to suggest')}
        text={t('Every subagent has been folded, or stays for a recorded reason.')}
      >
        <Button onClick={() => showScreen('export')}>{t('Export or apply')}</Button>
      </Empty>
    );
  return (
    <>
      <ol aria-label={t('What to do next')}>
        {shown.map((suggestion, index) => (
          <li key={suggestion.id} className="suggestion">
            <span className="muted">{index + 1}</span>
            <div>
              <h3 className="row">
                <span>{titleOf(suggestion)}</span>
                {suggestion.isHint && <Badge>{t('Hint')}</Badge>}
              </h3>
              <p className="secondary">
                <Prose text={suggestion.evidence.join(' ')} />
              </p>
              {suggestion.forecast && (
                <p className="secondary">
                  <b>{t('Forecast, each time it applies:')}</b> {describeSaving(suggestion.forecast)}
                </p>
              )}
            </div>
            <Button
              small
              look={index === 0 ? 'accent' : 'plain'}
              disabled={isBusy}
              onClick={() => attempt(() => takeSuggestion(suggestion))}
            >
              {t('Add to the plan')}
            </Button>
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}
