import './traces.css';
import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Evaluation, RunView, TaskRow } from '../../src-main/api/contract';
import { NoRuns } from '../evals/no-runs';
import { useQuery } from '../state/use-query';
import { openTrace, useView } from '../state/view';
import { useSelectedStep } from '../state/workspace';
import { Badge, OutcomeBadge } from '../ui/badge';
import { Button } from '../ui/controls';
import { dollars, duration, modelLabel, sourceLabel } from '../ui/format';
import { Menu } from '../ui/menu';
import { ProblemNote } from '../ui/notes';
import { useKeys } from '../ui/use-keys';
import type { Side } from './align';
import { LETTERS, RunPair } from './run-pair';

function score({ before, after }: TaskRow): string {
  return [before, after].flatMap((side) => (side ? `${side.passes}/${side.runs.length}` : [])).join(' to ');
}

function TaskTraces({
  evaluation,
  tasks,
  task,
}: {
  evaluation: Evaluation;
  tasks: TaskRow[];
  task: TaskRow;
}): ReactNode {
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

  const failures = tasks.flatMap(({ id, after: { runs } }) =>
    runs.filter((run) => !run.passed).map((run) => ({ taskId: id, after: run.id })),
  );
  const failureIndex = failures.findIndex((failure) => failure.after === ids.after);
  const nextFailure = (): unknown => failures.length > 0 && openTrace(failures[(failureIndex + 1) % failures.length]!);
  useKeys({ n: nextFailure });

  function heading(side: Side, run: RunView): ReactNode {
    const items = marks[side].map((mark, index) => ({
      label: `Run ${index + 1}: ${mark.passed ? 'pass' : 'fail'}`,
      onSelect: () => openTrace({ taskId: task.id, ...ids, [side]: mark.id }),
    }));
    return (
      <header className="bar">
        <Badge>{LETTERS[side]}</Badge>
        <h3 className="clip">{evaluation[side]?.title}</h3>
        <Menu items={items}>
          <button type="button" className="row secondary trace-run">
            Run {marks[side].findIndex((mark) => mark.id === run.id) + 1}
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
          <button type="button" className="row trace-run">
            <h2>{task.id}</h2>
            <ChevronDown />
          </button>
        </Menu>
        {task.before ? <OutcomeBadge outcome={task.finding} detail={score(task)} /> : <Badge>{score(task)} pass</Badge>}
        {evaluation.stale && <Badge>Stale</Badge>}
        <span className="secondary clip grow">“{task.prompt}”</span>
        {failureIndex >= 0 && (
          <small>
            Failure {failureIndex + 1} of {failures.length}
          </small>
        )}
        <Button disabled={failures.length === 0} onClick={nextFailure}>
          Next failure <kbd>N</kbd>
        </Button>
      </header>
      <ProblemNote problem={after.problem ?? before.problem} />
      {after.data && (before.data || ids.before === undefined) && (
        <RunPair
          key={`${before.data?.id} ${after.data.id}`}
          before={before.data}
          after={after.data}
          heading={heading}
          firstSide={before.data && choice?.before !== undefined && choice.after === undefined ? 'before' : 'after'}
        />
      )}
    </div>
  );
}

export function TracesScreen(): ReactNode {
  const { data: evaluation, problem, isCurrent } = useQuery('getEvaluation', [useSelectedStep().id]);
  const taskId = useView((view) => view.trace?.taskId);
  if (!evaluation || !isCurrent)
    return (
      <div className="page">
        <ProblemNote problem={problem} />
      </div>
    );
  const tasks = evaluation.tasks.filter((task) => task.after.runs.length > 0);
  const task = tasks.find(({ id }) => id === taskId) ?? tasks.find(({ failure }) => failure) ?? tasks[0];
  return task ? (
    <TaskTraces evaluation={evaluation} tasks={tasks} task={task} />
  ) : (
    <div className="page">
      <NoRuns />
    </div>
  );
}
