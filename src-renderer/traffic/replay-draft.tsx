import { useState, type ReactNode } from 'react';
import type { ReplayDraft } from '../../src-main/api/contract';
import { DraftRow, type Review } from '../tasks/draft-row';
import { describeChecks } from '../tasks/task-form';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';

const MOST_MASKS_SHOWN = 12;

function Masks({ masks }: Pick<ReplayDraft, 'masks'>): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (masks.length === 0) return <p className="secondary">{t('Nothing looked like a secret or a personal detail.')}</p>;
  return (
    <div className="row wrap secondary">
      {t('Masked:')}
      {masks.slice(0, showsAll ? undefined : MOST_MASKS_SHOWN).map(({ hint, standIn }) => (
        <span key={`${hint} ${standIn}`} className="traffic-mask clip">
          {hint} → <code>{standIn}</code>
        </span>
      ))}
      {!showsAll && masks.length > MOST_MASKS_SHOWN && (
        <Button look="link" onClick={() => setShowsAll(true)}>
          {t('Show all {{amount}}', { amount: masks.length })}
        </Button>
      )}
    </div>
  );
}

export function DraftReview({
  draft,
  review,
  onChange,
}: {
  draft: ReplayDraft;
  review: Review;
  onChange: (review: Review) => void;
}): ReactNode {
  const { fixtures, checks } = review.form;
  const recorded = t('{{count}} recorded results', { count: fixtures.length, defaultValue_one: 'One recorded result' });
  const cut = draft.cutResults > 0 && t('{{amount}} cut short or left out for size', { amount: draft.cutResults });
  return (
    <DraftRow
      review={review}
      onChange={onChange}
      summary={cut ? `${recorded} · ${cut}` : recorded}
      placeholder={t('This trace does not hold what the user said. Write it here.')}
    >
      <p className="secondary">{describeChecks(checks)}</p>
      <Masks masks={draft.masks} />
    </DraftRow>
  );
}
