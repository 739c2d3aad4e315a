import { useState, type ReactNode } from 'react';
import type { PolishProposal } from '../../src-main/api/contract';
import { PaidCallDialog } from '../run/paid-call-dialog';
import { api } from '../state/api';
import { addChange } from '../state/plan-actions';
import { useQuery } from '../state/use-query';
import { Dialog } from '../ui/dialog';
import { FileDiff } from '../ui/diff';
import { dollars } from '../ui/format';
import { t } from '../ui/i18n';
import { Warnings } from '../ui/notes';

export function PolishDialog({ path }: { path: string }): ReactNode {
  const [proposal, setProposal] = useState<PolishProposal>();
  const estimate = useQuery('estimatePolish', proposal ? null : [path]);
  const title = t('Polish {{path}}', { path });

  if (!proposal)
    return (
      <PaidCallDialog
        title={title}
        description={t(
          'The model proposes a rewrite from persona to procedure. You see the diff before anything changes.',
        )}
        estimate={estimate}
        onYes={async () => setProposal(await api.polish(path))}
      />
    );
  return (
    <Dialog
      wide
      hasUnsavedWork
      title={title}
      description={t('The model’s proposal. Cost: {{cost}}.', { cost: dollars(proposal.costUsd) })}
      submit={{
        label: t('Add to plan'),
        action: () => addChange({ kind: 'edit', title, files: [{ path, text: proposal.after }] }),
      }}
    >
      <Warnings
        texts={proposal.droppedRules.map(({ line, text }) =>
          t('It seems to drop the rule on line {{line}}: {{text}}', { line, text }),
        )}
      />
      <FileDiff startsOpen edit={proposal} droppedLines={proposal.droppedRules.map((rule) => rule.line)} />
    </Dialog>
  );
}
