import type { ReactNode } from 'react';
import type { RunOptions } from '../../src-main/api/contract';
import { useQuery } from '../state/use-query';
import { openDialog, useView } from '../state/view';
import { useProject } from '../state/workspace';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { ProblemNote } from '../ui/notes';
import { CostDialog } from './cost-dialog';
import { TrustDialog } from './trust-dialog';

/** Whatever stands before a run, in order: something to set, commands to trust, a cost to accept. */
export function RunDialog({ options }: { options: RunOptions }): ReactNode {
  const { cannotRun, taskCount } = useProject();
  const { data: estimate, problem } = useQuery('estimateRun', cannotRun ? null : [options]);
  const obstacle = cannotRun ?? problem;

  if (obstacle) {
    const remedies = (
      <>
        <Button onClick={() => openDialog({ kind: 'settings' })}>Open settings</Button>
        {taskCount === 0 && (
          <Button onClick={() => useView.setState({ screen: 'tasks', dialog: null })}>Go to tasks</Button>
        )}
      </>
    );
    return (
      <Dialog
        title="Nothing can run yet"
        description="Changes, reports and exports work without a run."
        footer={remedies}
      >
        <ProblemNote problem={obstacle} />
      </Dialog>
    );
  }
  if (!estimate) return null;
  if (estimate.untrusted.length > 0) return <TrustDialog servers={estimate.untrusted} beforeRun />;
  return <CostDialog options={options} estimate={estimate} />;
}
