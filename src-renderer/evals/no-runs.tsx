import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { askToRun } from '../state/plan-actions';
import { showScreen } from '../state/view';
import { useProject, useSelectedStep } from '../state/workspace';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { Empty, ProblemNote } from '../ui/notes';

export function NoRuns({ children }: { children?: ReactNode }): ReactNode {
  const { taskCount, problems } = useProject();
  const step = useSelectedStep();
  if (problems.length > 0) return problems.map((problem) => <ProblemNote key={problem.message} problem={problem} />);
  if (taskCount === 0) {
    return (
      <Empty
        title={t('There are no tasks yet')}
        text={t('A task is something that a user asks, with checks on the answer. Ten is a start.')}
      >
        <Button look="primary" onClick={() => showScreen('tasks')}>
          {t('Add tasks')}
        </Button>
        {children}
      </Empty>
    );
  }
  return (
    <Empty
      title={t('{{title}} has no runs yet', { title: step.title })}
      text={t('You see an estimate before anything starts.')}
    >
      <Button look="primary" icon={Play} onClick={() => askToRun(step)}>
        {t('Run {{count}} tasks', { count: taskCount, defaultValue_one: 'Run 1 task' })}
      </Button>
      {children}
    </Empty>
  );
}
