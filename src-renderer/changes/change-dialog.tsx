import './changes.css';
import type { ReactNode } from 'react';
import type { ChangePreview, ChangeRequest } from '../../src-main/api/contract';
import { BoundaryReport } from '../inspector/boundary-report';
import { addChange } from '../state/plan-actions';
import type { Query } from '../state/use-query';
import { Dialog } from '../ui/dialog';
import { FileDiffs } from '../ui/diff';
import { t } from '../ui/i18n';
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
        label: t('Add to plan'),
        disabled: !request || Boolean(problem),
        action: () => request && addChange(request),
      }}
    >
      {children}
      <ProblemNote problem={problem} />
      {data && data.edits.length > 0 && (
        <details className="secondary">
          <summary>
            {t('Changes {{files}} and loses {{guarantees}}', {
              files: t('{{count}} files', { count: data.edits.length, defaultValue_one: '{{count}} file' }),
              guarantees: t('{{count}} guarantees', {
                count: data.boundary.filter((line) => line.status === 'lost').length,
                defaultValue_one: '{{count}} guarantee',
              }),
            })}
          </summary>
          <BoundaryReport lines={data.boundary} />
          <FileDiffs edits={data.edits} />
        </details>
      )}
    </Dialog>
  );
}
