import { ChevronRight, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { TaskRow as Row, TaskSide } from '../../src-main/api/contract';
import { openTrace } from '../state/view';
import { Badge, OutcomeBadge } from '../ui/badge';
import { Button } from '../ui/controls';
import { age, count, duration } from '../ui/format';
import { Prose } from '../ui/notes';

function RunSquares({ taskId, name, side }: { taskId: string; name: 'before' | 'after'; side: TaskSide }): ReactNode {
  return (
    <div className="run-side">
      <span>
        {side.passes}/{side.runs.length}
      </span>
      <div className="run-squares">
        {side.runs.map((run, index) => {
          const label = `Run ${index + 1} ${name}: ${run.passed ? 'pass' : 'fail'}, ${duration(run.latencyMs)}, ${age(run.at)}`;
          return (
            <button
              key={run.id}
              type="button"
              className="run-square"
              data-passed={run.passed}
              aria-label={label}
              title={label}
              onClick={() => openTrace({ taskId, [name]: run.id })}
            >
              {!run.passed && <X />}
            </button>
          );
        })}
        {side.errors > 0 && <small className="unclear">+{count(side.errors, 'error')}</small>}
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
          <p className="task-failure">
            Expected <b>{failure.expected}</b>{' '}
            <span>
              Got <b>{failure.got}</b>
            </span>
          </p>
        )}
        {chance !== null && finding !== 'same' && (
          <p>A difference this large comes by chance with p {chance < 0.001 ? '< 0.001' : `= ${chance.toFixed(3)}`}.</p>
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
          {before ? 'Compare traces →' : 'Open trace →'}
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
    <li className="task" data-open={isOpen} aria-label={row.id}>
      <div className="task-cells">
        <button type="button" className="row task-name" aria-expanded={isOpen} onClick={() => setToggled(!isOpen)}>
          <ChevronRight className="disclosure" />
          <span className="clip" title={row.id}>
            {row.id}
          </span>
          {row.guard && <Badge>Guard</Badge>}
        </button>
        {row.before && <RunSquares taskId={row.id} name="before" side={row.before} />}
        <RunSquares taskId={row.id} name="after" side={row.after} />
        {row.before && (
          <span>{row.finding === 'same' ? <small>Same</small> : <OutcomeBadge outcome={row.finding} />}</span>
        )}
        <span className="secondary">{latencies.join(' → ')}</span>
      </div>
      {isOpen && <Explanation row={row} />}
    </li>
  );
}
