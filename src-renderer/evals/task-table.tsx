import './task-table.css';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Evaluation } from '../../src-main/api/contract';
import { count, modelLabel } from '../ui/format';
import { TaskRow } from './task-row';

export function TaskTable({ evaluation: { tasks, before, after, source } }: { evaluation: Evaluation }): ReactNode {
  const groups = [
    { name: 'Flipped', note: 'The pass rate differs between the sides', rows: tasks.filter((task) => task.flipped) },
    { name: 'Unchanged', note: '', rows: tasks.filter((task) => !task.flipped) },
  ].filter((group) => group.rows.length > 0);
  const isCompared = tasks.some((task) => task.before);

  return (
    <section className="task-table card" data-compared={isCompared} aria-label="Task results">
      <header className="bar">
        <h3>Tasks</h3>
        <span className="secondary clip grow">
          {count(tasks.length, 'task')}, {count((before?.runs ?? 0) + (after?.runs ?? 0), 'run')} · {modelLabel(source)}
        </span>
        <small className="row">
          <i className="run-square" data-passed /> Pass{' '}
          <i className="run-square" data-passed={false}>
            <X />
          </i>{' '}
          Fail
        </small>
      </header>
      <div className="scroll">
        <div className="task-cells task-columns caption">
          <span>Task</span>
          {isCompared && <span className="clip">Before{before && ` · ${before.title}`}</span>}
          <span className="clip">
            {isCompared && 'After · '}
            {after?.title}
          </span>
          {isCompared && <span>Verdict</span>}
          <span>p50, s</span>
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
