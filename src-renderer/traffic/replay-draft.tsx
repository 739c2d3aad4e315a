import { useState, type ReactNode } from 'react';
import type { ReplayDraft } from '../../src-main/api/contract';
import { TaskFields } from '../tasks/task-fields';
import { describeChecks, type TaskForm } from '../tasks/task-form';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';

const MOST_MASKS_SHOWN = 12;

export interface Review {
  form: TaskForm;
  isKept: boolean;
}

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
  const [isOpen, setIsOpen] = useState(false);
  const { form, isKept } = review;
  return (
    <li className="stack">
      <div className="row">
        <input
          type="checkbox"
          aria-label={t('Keep {{id}}', { id: form.id })}
          checked={isKept}
          onChange={(event) => onChange({ form, isKept: event.target.checked })}
        />
        <b className="nowrap">{form.id}</b>
        <span className="secondary clip grow">
          {t('{{count}} recorded results', { count: form.fixtures.length, defaultValue_one: 'One recorded result' })}
          {draft.cutResults > 0 && ` · ${t('{{amount}} cut short or left out for size', { amount: draft.cutResults })}`}
        </span>
        <Button look="link" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? t('Fewer fields') : t('Checks and fixtures')}
        </Button>
      </div>
      {isOpen ? (
        <TaskFields form={form} onChange={(next) => onChange({ form: next, isKept })} />
      ) : (
        <>
          {form.turns.map((turn, index) => (
            <textarea
              key={index}
              aria-label={t('Turn {{number}} of {{id}}', { number: index + 1, id: form.id })}
              placeholder={t('This trace does not hold what the user said. Write it here.')}
              value={turn}
              onChange={(event) =>
                onChange({ form: { ...form, turns: form.turns.with(index, event.target.value) }, isKept: true })
              }
            />
          ))}
          <p className="secondary">{describeChecks(form.checks)}</p>
        </>
      )}
      <Masks masks={draft.masks} />
    </li>
  );
}
