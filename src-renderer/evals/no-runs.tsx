import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { askToRun } from '../state/plan-actions';
import { showScreen } from '../state/view';
import { useProject, useSelectedStep } from '../state/workspace';
import { Button } from '../ui/controls';
import { count } from '../ui/format';
import { Empty, ProblemNote } from '../ui/notes';

export function NoRuns(): ReactNode {
  const { taskCount, problems } = useProject();
  const step = useSelectedStep();
  if (problems.length > 0) return problems.map((problem) => <ProblemNote key={problem.message} problem={problem} />);
  if (taskCount === 0) {
    return (
      <Empty
        title="There are no tasks yet"
        text="A task is something that a user asks, with checks on the answer. Ten is a start."
      >
        <Button look="primary" onClick={() => showScreen('tasks')}>
          Add tasks
        </Button>
      </Empty>
    );
  }
  return (
    <Empty title={`${step.title} has no runs yet`} text="You see an estimate before anything starts.">
      <Button look="primary" icon={Play} onClick={() => askToRun(step)}>
        Run {count(taskCount, 'task')}
      </Button>
    </Empty>
  );
}
