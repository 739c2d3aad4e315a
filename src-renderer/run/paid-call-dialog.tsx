import type { ReactNode } from 'react';
import type { CallEstimate } from '../../src-main/api/contract';
import type { Query } from '../state/use-query';
import { Dialog } from '../ui/dialog';
import { dollars } from '../ui/format';
import { t } from '../ui/i18n';
import { Facts, ProblemNote } from '../ui/notes';

interface PaidCallProps {
  title: string;
  description: string;
  estimate: Query<CallEstimate>;
  /** Makes the call, and shows what comes next. */
  onYes: () => Promise<void>;
  onClose?: () => void;
}

/** The estimate and the yes, for a model call outside an eval. */
export function PaidCallDialog({
  title,
  description,
  estimate: { data, problem },
  onYes,
  onClose,
}: PaidCallProps): ReactNode {
  return (
    <Dialog
      title={title}
      description={description}
      submit={{ label: t('Ask the model'), disabled: !data, action: onYes, staysOpen: true }}
      onClose={onClose}
    >
      <ProblemNote problem={problem} />
      {data && (
        <Facts
          facts={{
            [t('Model')]: data.model,
            [t('Estimated cost')]: dollars(data.costUsd),
            [t('Cap')]: dollars(data.maxCostUsd),
          }}
        />
      )}
    </Dialog>
  );
}
