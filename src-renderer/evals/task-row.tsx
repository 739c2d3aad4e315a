import { ChevronRight, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { TaskRow as Row, TaskSide } from '../../src-main/api/contract';
import { openTrace, searchTraces } from '../state/view';
import { editTask } from '../tasks/task-actions';
import { Badge, OutcomeBadge } from '../ui/badge';
import { Button } from '../ui/controls';
import { age, duration } from '../ui/format';
import { t } from '../ui/i18n';
import { ContextMenu } from '../ui/menu';
import { Prose } from '../ui/notes';

function RunSquares({ taskId, name, side }: { taskId: string; name: 'before' | 'after'; side: TaskSide }): ReactNode {
  return (
    <div className="run-side">
      <span>
        {side.passes}/{side.runs.length}
      </span>
      <div className="run-squares">
        {side.runs.map((run, index) => {
          const values = {
            number: index + 1,
            outcome: run.passed ? t('pass') : t('fail'),
            time: duration(run.latencyMs),
            age: age(run.at),
          };
          const label =
            name === 'before'
              ? t('Run {{number}} before: {{outcome}}, {{time}}, {{age}}', values)
              : t('Run {{number}} after: {{outcome}}, {{time}}, {{age}}', values);
          return (
            <button
              key={run.id}
              type="button"
              className="run-square"
              // The row's own button leads to them all, so Tab need not visit each.
              tabIndex={-1}
              data-passed={run.passed}
              aria-label={label}
              title={label}
              onClick={() => openTrace({ taskId, [name]: run.id })}
            >
              {!run.passed && <X />}
            </button>
          );
        })}
        {side.errors > 0 && (
          <small className="unclear">
            +{t('{{count}} errors', { count: side.errors, defaultValue_one: '{{count}} error' })}
          </small>
        )}
      </div>
    </div>
  );
}

function Explanation({
  row: { id, prompt, failure, chance, finding, changes, breakKind, before, after },
}: {
  row: Row;
}): ReactNode {
  return (
    <div className="task-explanation secondary">
      <div className="grow">
        <p>“{prompt}”</p>
        {failure && (
          <p className="task-failure" tabIndex={0}>
            {t('Expected')} <b>{failure.expected}</b>{' '}
            <span>
              {t('Got')} <b>{failure.got}</b>
            </span>
          </p>
        )}
        {chance !== null && finding !== 'same' && (
          <p>
            {t('A difference this large comes by chance with p {{p}}.', {
              p: chance < 0.001 ? '< 0.001' : `= ${chance.toFixed(3)}`,
            })}
          </p>
        )}
        {breakKind && (
          <p>
            <b>{breakKind.name}.</b> <Prose text={breakKind.explanation} />
          </p>
        )}
        {changes.map((change) => (
          <p key={change}>
            <Prose text={change} />
          </p>
        ))}
      </div>
      {after.runs.length > 0 && (
        <Button small onClick={() => openTrace({ taskId: id })}>
          {before ? t('Compare traces →') : t('Open trace →')}
        </Button>
      )}
    </div>
  );
}

export function TaskRow({ row }: { row: Row }): ReactNode {
  const [toggled, setToggled] = useState<boolean>();
  const isOpen = toggled ?? row.finding === 'worse';
  const latencies = [row.before, row.after].flatMap((side) =>
    side?.latencyMs ? (side.latencyMs / 1000).toFixed(side.latencyMs < 995 ? 2 : 1) : [],
  );
  return (
    <ContextMenu
      items={[
        {
          label: row.before ? t('Compare traces →') : t('Open trace →'),
          disabled: row.after.runs.length === 0,
          onSelect: () => openTrace({ taskId: row.id }),
        },
        { label: t('Find its runs'), onSelect: () => searchTraces({ taskId: row.id }) },
        { label: t('Edit the task…'), onSelect: () => editTask(row.id) },
      ]}
    >
      <li className="task" data-open={isOpen} aria-label={row.id}>
        <div className="task-cells">
          <button
            type="button"
            className="row task-name"
            data-row
            aria-expanded={isOpen}
            onClick={() => setToggled(!isOpen)}
          >
            <ChevronRight className="disclosure" />
            <span className="clip" title={row.id}>
              {row.id}
            </span>
            {row.guard && <Badge>{t('Guard')}</Badge>}
          </button>
          {row.before && <RunSquares taskId={row.id} name="before" side={row.before} />}
          <RunSquares taskId={row.id} name="after" side={row.after} />
          {row.before && (
            <span>
              {row.finding === 'same' ? (
                <small>{row.flipped ? t('May be chance') : t('Same')}</small>
              ) : (
                <OutcomeBadge outcome={row.finding} />
              )}
            </span>
          )}
          <span className="secondary">{latencies.join(' → ')}</span>
        </div>
        {isOpen && <Explanation row={row} />}
      </li>
    </ContextMenu>
  );
}
