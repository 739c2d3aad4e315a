import { ChevronDown, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Evaluation, TaskRow } from '../../src-main/api/contract';
import { useCommands } from '../state/commands';
import { useQuery } from '../state/use-query';
import { openTrace, searchTraces, useView } from '../state/view';
import { Badge, OUTCOMES, OutcomeBadge } from '../ui/badge';
import { Button } from '../ui/controls';
import { dollars, duration, modelLabel, sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { Keys } from '../ui/keys';
import { Menu } from '../ui/menu';
import { Pending } from '../ui/notes';
import { LETTERS, type Side } from './align';
import { TracePair } from './trace-viewer';

function score({ before, after }: TaskRow): string {
  const [was, now] = [before, after].map((side) => side && `${side.passes}/${side.runs.length}`);
  return was ? t('{{was}} to {{now}}', { was, now }) : now!;
}

interface TaskTracesProps {
  evaluation: Evaluation;
  /** Those with runs. */
  tasks: TaskRow[];
  task: TaskRow;
}

/** One task's runs before and after the change: a failure beside a pass, unless the user chose others. */
export function TaskTraces({ evaluation, tasks, task }: TaskTracesProps): ReactNode {
  const choice = useView((view) => view.trace);
  const marks = { before: task.before?.runs ?? [], after: task.after.runs };
  const choose = (side: Side, passed: boolean): number | undefined =>
    (
      marks[side].find((run) => run.id === choice?.[side]) ??
      marks[side].find((run) => run.passed === passed) ??
      marks[side][0]
    )?.id;
  const ids = { before: choose('before', true), after: choose('after', false) };
  const before = useQuery('getRun', ids.before === undefined ? null : [ids.before]);
  const after = useQuery('getRun', ids.after === undefined ? null : [ids.after]);
  const runs = { before: before.data, after: after.data };
  const problem = after.problem ?? before.problem;

  const failures = tasks.flatMap(({ id, after: side }) =>
    side.runs.filter((run) => !run.passed).map((run) => ({ taskId: id, after: run.id })),
  );
  const failureIndex = failures.findIndex((failure) => failure.after === ids.after);
  const goToFailure = (offset: number): void => openTrace(failures.at((failureIndex + offset) % failures.length)!);
  const shared = { group: t('Trace'), disabled: failures.length === 0 };
  useCommands([
    { ...shared, id: 'trace.failure', title: t('Next failure'), keys: 'n', run: () => goToFailure(1) },
    {
      ...shared,
      id: 'trace.earlier-failure',
      title: t('Previous failure'),
      keys: 'shift+n',
      run: () => goToFailure(-1),
    },
    ...tasks.map(({ id }) => ({
      id: `trace.task.${id}`,
      group: t('Trace'),
      title: t('Traces of {{id}}', { id }),
      only: 'search' as const,
      run: () => openTrace({ taskId: id }),
    })),
  ]);

  function heading(side: Side): ReactNode {
    const run = runs[side]!;
    const nameOf = (index: number): string => t('Run {{number}}', { number: index + 1 });
    const items = marks[side].map((mark, index) => ({
      label: `${nameOf(index)}: ${OUTCOMES[mark.passed ? 'pass' : 'fail'].word}`,
      onSelect: () => openTrace({ taskId: task.id, ...ids, [side]: mark.id }),
    }));
    return (
      <header className="bar">
        {runs.before && <Badge>{LETTERS[side]}</Badge>}
        <h3 className="clip">{evaluation[side]?.title}</h3>
        <Menu items={items}>
          <button type="button" className="row secondary trace-run">
            {nameOf(marks[side].findIndex((mark) => mark.id === ids[side]))}
            <ChevronDown />
          </button>
        </Menu>
        <OutcomeBadge outcome={run.passed ? 'pass' : 'fail'} />
        <span className="secondary push" title={sourceLabel(run.source)}>
          {duration(run.latencyMs)} · {dollars(run.costUsd)}
          <span className="wide-only"> · {modelLabel(run.source)}</span>
        </span>
      </header>
    );
  }

  return (
    <div className="traces">
      <header className="bar">
        <Menu
          items={tasks.map((other) => ({
            label: `${other.id} (${score(other)})`,
            onSelect: () => openTrace({ taskId: other.id }),
          }))}
        >
          <button type="button" className="row trace-run trace-task">
            <h2 className="clip">{task.id}</h2>
            <ChevronDown />
          </button>
        </Menu>
        {task.before ? (
          task.flipped && task.finding === 'same' ? (
            <Badge>{`${t('May be chance')}: ${score(task)}`}</Badge>
          ) : (
            <OutcomeBadge outcome={task.finding} detail={score(task)} />
          )
        ) : (
          <Badge>{t('{{score}} pass', { score: score(task) })}</Badge>
        )}
        {evaluation.stale && <Badge>{t('Stale')}</Badge>}
        <span className="secondary clip grow">“{task.prompt}”</span>
        {failureIndex >= 0 && (
          <small>{t('Failure {{number}} of {{total}}', { number: failureIndex + 1, total: failures.length })}</small>
        )}
        <Button disabled={failures.length === 0} onClick={() => goToFailure(1)}>
          {t('Next failure')} <Keys keys="n" />
        </Button>
        <Button icon={Search} onClick={() => searchTraces()}>
          {t('All traces')} <Keys keys="/" />
        </Button>
      </header>
      {!problem && runs.after && (runs.before || ids.before === undefined) ? (
        <TracePair
          key={`${runs.before?.id} ${runs.after.id}`}
          before={runs.before}
          after={runs.after}
          heading={heading}
          opening={{
            side: runs.before && choice?.before !== undefined && choice.after === undefined ? 'before' : 'after',
          }}
        />
      ) : (
        <Pending problem={problem} />
      )}
    </div>
  );
}
