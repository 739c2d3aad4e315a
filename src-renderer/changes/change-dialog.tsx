import './changes.css';
import type { ReactNode } from 'react';
import type { ChangePreview, ChangeRequest } from '../../src-main/api/contract';
import { BoundaryReport } from '../inspector/boundary-report';
import { addChange } from '../state/plan-actions';
import type { Query } from '../state/use-query';
import { Dialog } from '../ui/dialog';
import { FileDiffs } from '../ui/diff';
import { count } from '../ui/format';
import { ProblemNote } from '../ui/notes';

interface ChangeDialogProps {
  title: string;
  description: string;
  /** Null while the form is incomplete. */
  request: ChangeRequest | null;
  preview: Query<ChangePreview>;
  children: ReactNode;
}

/** A change's form, above what the change would do. */
export function ChangeDialog({
  title,
  description,
  request,
  preview: { data, problem },
  children,
}: ChangeDialogProps): ReactNode {
  return (
    <Dialog
      title={title}
      description={description}
      submit={{
        label: 'Add to plan',
        disabled: !request || Boolean(problem),
        action: () => request && addChange(request),
      }}
    >
      {children}
      <ProblemNote problem={problem} />
      {data && data.edits.length > 0 && (
        <details className="secondary">
          <summary>
            Changes {count(data.edits.length, 'file')} and loses{' '}
            {count(data.boundary.filter((line) => line.status === 'lost').length, 'guarantee')}
          </summary>
          <BoundaryReport lines={data.boundary} />
          <FileDiffs edits={data.edits} />
        </details>
      )}
    </Dialog>
  );
}
