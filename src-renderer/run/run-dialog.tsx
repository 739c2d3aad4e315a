import type { ReactNode } from 'react';
import type { RunOptions } from '../../src-main/api/contract';
import { useQuery } from '../state/use-query';
import { openDialog, useView } from '../state/view';
import { useProject } from '../state/workspace';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';
import { ProblemNote } from '../ui/notes';
import { CostDialog } from './cost-dialog';
import { RunnerField } from './runner-field';
import { TrustDialog } from './trust-dialog';

/** Whatever stands before a run, in order: something to set, commands to trust, a cost to accept. */
export function RunDialog({ options }: { options: RunOptions }): ReactNode {
  const { cannotRun, taskCount } = useProject();
  const { data: estimate, problem } = useQuery('estimateRun', cannotRun ? null : [options]);
  const obstacle = cannotRun ?? problem;

  if (obstacle) {
    const remedies = (
      <>
        <Button onClick={() => openDialog({ kind: 'settings' })}>{t('Open settings')}</Button>
        {taskCount === 0 && (
          <Button onClick={() => useView.setState({ screen: 'tasks', dialog: null })}>{t('Go to tasks')}</Button>
        )}
      </>
    );
    return (
      <Dialog
        title={t('Nothing can run yet')}
        description={t('Changes, reports and exports work without a run.')}
        footer={remedies}
      >
        <ProblemNote problem={obstacle} />
        {!cannotRun && <RunnerField />}
      </Dialog>
    );
  }
  if (!estimate) return null;
  if (estimate.untrusted.length > 0)
    return (
      <TrustDialog servers={estimate.untrusted} beforeRun>
        {estimate.source.runner !== 'built-in' && <RunnerField />}
      </TrustDialog>
    );
  return <CostDialog options={options} estimate={estimate} />;
}
