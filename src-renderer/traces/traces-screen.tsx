import './traces.css';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { NoRuns } from '../evals/no-runs';
import { useCommands } from '../state/commands';
import { useQuery } from '../state/use-query';
import { searchTraces, useView } from '../state/view';
import { useSelectedStep } from '../state/workspace';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { Pending } from '../ui/notes';
import { TaskTraces } from './task-traces';
import { TraceList } from './trace-list';

function VariantTraces(): ReactNode {
  const { data: evaluation, problem, isCurrent } = useQuery('getEvaluation', [useSelectedStep().id]);
  const taskId = useView((view) => view.trace?.taskId);
  useCommands([
    {
      id: 'trace.search',
      group: t('Trace'),
      title: t('All traces'),
      keys: '/',
      only: 'keys',
      run: () => searchTraces(),
    },
  ]);
  if (!evaluation || !isCurrent) return <Pending problem={problem} />;
  const tasks = evaluation.tasks.filter((task) => task.after.runs.length > 0);
  const task = tasks.find(({ id }) => id === taskId) ?? tasks.find(({ failure }) => failure) ?? tasks[0];
  if (task) return <TaskTraces evaluation={evaluation} tasks={tasks} task={task} />;
  return (
    <div className="page">
      <NoRuns>
        <Button icon={Search} onClick={() => searchTraces()}>
          {t('All traces')}
        </Button>
      </NoRuns>
    </div>
  );
}

export function TracesScreen(): ReactNode {
  const filter = useView((view) => view.traceFilter);
  return filter ? <TraceList filter={filter} /> : <VariantTraces />;
}
