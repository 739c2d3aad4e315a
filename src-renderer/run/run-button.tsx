import { Play, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../state/api';
import { askToRun, runOptionsFor } from '../state/plan-actions';
import { useQuery } from '../state/use-query';
import { attempt } from '../state/view';
import { useProject, useSelectedStep, useWorkspace } from '../state/workspace';
import { Button } from '../ui/controls';
import { dollars } from '../ui/format';
import { t } from '../ui/i18n';

export function RunButton(): ReactNode {
  const { cannotRun } = useProject();
  const step = useSelectedStep();
  const isRunning = useWorkspace((workspace) => workspace.progress !== null);
  const { data: estimate, isCurrent } = useQuery('estimateRun', cannotRun || isRunning ? null : [runOptionsFor(step)]);
  const cost = isCurrent && estimate && !estimate.source.demo && estimate.costUsd;

  if (isRunning)
    return (
      <Button icon={Square} onClick={() => attempt(() => api.cancelRun())}>
        {t('Cancel run')}
      </Button>
    );
  return (
    <Button look="primary" icon={Play} onClick={() => askToRun(step)}>
      {step.change ? t('Check change') : t('Run evals')}
      {cost ? <span>~{dollars(cost)}</span> : null}
    </Button>
  );
}
