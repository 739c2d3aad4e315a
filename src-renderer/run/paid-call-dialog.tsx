import type { ReactNode } from 'react';
import type { CallEstimate } from '../../src-main/api/contract';
import type { Query } from '../state/use-query';
import { Dialog } from '../ui/dialog';
import { dollars } from '../ui/format';
import { Facts, ProblemNote } from '../ui/notes';

interface PaidCallProps {
  title: string;
  description: string;
  estimate: Query<CallEstimate>;
  /** Makes the call, and shows what comes next. */
  onYes: () => Promise<void>;
}

/** The estimate and the yes, for a model call outside an eval. */
export function PaidCallDialog({ title, description, estimate: { data, problem }, onYes }: PaidCallProps): ReactNode {
  return (
    <Dialog
      title={title}
      description={description}
      submit={{ label: 'Ask the model', disabled: !data, action: onYes, staysOpen: true }}
    >
      <ProblemNote problem={problem} />
      {data && (
        <Facts facts={{ Model: data.model, 'Estimated cost': dollars(data.costUsd), Cap: dollars(data.maxCostUsd) }} />
      )}
    </Dialog>
  );
}
