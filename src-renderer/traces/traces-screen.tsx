import './traces.css';
import type { ReactNode } from 'react';
import { NoRuns } from '../evals/no-runs';
import { useQuery } from '../state/use-query';
import { useView } from '../state/view';
import { useSelectedStep } from '../state/workspace';
import { Pending } from '../ui/notes';
import { TaskTraces } from './task-traces';

export function TracesScreen(): ReactNode {
  const { data: evaluation, problem, isCurrent } = useQuery('getEvaluation', [useSelectedStep().id]);
  const taskId = useView((view) => view.trace?.taskId);
  if (!evaluation || !isCurrent) return <Pending problem={problem} />;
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
