import { useState, type ReactNode } from 'react';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { TaskFields } from './task-fields';
import type { TaskForm } from './task-form';

export interface Review {
  form: TaskForm;
  isKept: boolean;
}

interface Props {
  review: Review;
  onChange: (review: Review) => void;
  summary: ReactNode;
  /** Shown in an empty turn. */
  placeholder: string;
  children?: ReactNode;
}

/** A drafted task under review: tick it, reword its turns, or open all its fields. */
export function DraftRow({ review: { form, isKept }, onChange, summary, placeholder, children }: Props): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <li className="stack">
      <div className="row">
        <input
          type="checkbox"
          aria-label={t('Keep the task {{id}}', { id: form.id })}
          checked={isKept}
          onChange={(event) => onChange({ form, isKept: event.target.checked })}
        />
        <b className="nowrap">{form.id}</b>
        <span className="secondary clip grow">{summary}</span>
        <Button look="link" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? t('Fewer fields') : t('All fields')}
        </Button>
      </div>
      {isOpen ? (
        <TaskFields form={form} onChange={(next) => onChange({ form: next, isKept })} />
      ) : (
        form.turns.map((turn, index) => (
          <textarea
            key={index}
            aria-label={t('Turn {{number}} of {{id}}', { number: index + 1, id: form.id })}
            placeholder={placeholder}
            value={turn}
            onChange={(event) =>
              onChange({ form: { ...form, turns: form.turns.with(index, event.target.value) }, isKept: true })
            }
          />
        ))
      )}
      {children}
    </li>
  );
}
