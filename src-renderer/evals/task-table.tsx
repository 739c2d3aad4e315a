import './task-table.css';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Evaluation } from '../../src-main/api/contract';
import { modelLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { moveFocusWithArrows } from '../ui/move-focus';
import { TaskRow } from './task-row';

export function TaskTable({ evaluation: { tasks, before, after, source } }: { evaluation: Evaluation }): ReactNode {
  const groups = [
    {
      name: t('Flipped'),
      note: t('The pass rate differs between the sides'),
      rows: tasks.filter((task) => task.flipped),
    },
    { name: t('Unchanged'), note: '', rows: tasks.filter((task) => !task.flipped) },
  ].filter((group) => group.rows.length > 0);
  const isCompared = tasks.some((task) => task.before);

  return (
    <section className="task-table card" data-compared={isCompared} aria-label={t('Task results')}>
      <header className="bar">
        <h3>{t('Tasks')}</h3>
        <span className="secondary clip grow">
          {t('{{count}} tasks', { count: tasks.length, defaultValue_one: '{{count}} task' })},{' '}
          {t('{{count}} runs', { count: (before?.runs ?? 0) + (after?.runs ?? 0), defaultValue_one: '{{count}} run' })}{' '}
          · {modelLabel(source)}
        </span>
        <small className="row">
          <i className="run-square" data-passed /> {t('Pass')}{' '}
          <i className="run-square" data-passed={false}>
            <X />
          </i>{' '}
          {t('Fail')}
        </small>
      </header>
      <div className="scroll" onKeyDown={moveFocusWithArrows}>
        <div className="task-cells task-columns caption">
          <span>{t('Task')}</span>
          {isCompared && (
            <span className="clip">
              {t('Before')}
              {before && ` · ${before.title}`}
            </span>
          )}
          <span className="clip">
            {isCompared && `${t('After')} · `}
            {after?.title}
          </span>
          {isCompared && <span>{t('Verdict')}</span>}
          <span>{t('p50, s')}</span>
        </div>
        {groups.map(({ name, note, rows }) => (
          <div key={name}>
            {isCompared && (
              <p className="task-group caption">
                <strong>
                  {name} · {rows.length}
                </strong>{' '}
                {note}
              </p>
            )}
            <ul>
              {rows.map((row) => (
                <TaskRow key={row.id} row={row} />
              ))}
            </ul>
          </div>
        ))}
      </div>
    </section>
  );
}
