import { Sparkles } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { LibraryAction, LibraryView } from '../../src-main/api/contract';
import { api } from '../state/api';
import { alterPlan } from '../state/plan-actions';
import { useAction } from '../state/use-action';
import { useQuery } from '../state/use-query';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { FileDiffs } from '../ui/diff';
import { dollars } from '../ui/format';
import { t } from '../ui/i18n';
import { ProblemNote, Warnings } from '../ui/notes';
import { useSettled } from '../ui/use-settled';
import { ActionFields } from './action-fields';
import { openAction } from './library-view';
import { ACTION_WORDS } from './words';

const NEEDS_TEXT: LibraryAction['kind'][] = ['create', 'merge', 'describe', 'move-section', 'add-triggers'];

/** The estimate and the yes. The proposal fills the form, and nothing is added until the user adds it. */
function Proposal({
  action,
  onProposed,
}: {
  action: LibraryAction;
  onProposed: (action: LibraryAction) => void;
}): ReactNode {
  const { data: estimate, problem: obstacle, isCurrent } = useQuery('estimateLibraryText', [action]);
  const { perform, isBusy, problem } = useAction();
  const ask = (): Promise<void> => perform(async () => onProposed((await api.proposeLibraryText(action)).action));
  if (obstacle || !estimate) return <ProblemNote problem={obstacle} />;
  return (
    <>
      <div className="note tone-plain row">
        <p className="grow">
          {t('One call to {{model}}: about {{cost}}, with a cap of {{cap}}.', {
            model: estimate.model,
            cost: dollars(estimate.costUsd),
            cap: dollars(estimate.maxCostUsd),
          })}
        </p>
        <Button autoFocus look="accent" disabled={isBusy || !isCurrent} onClick={ask}>
          {isBusy ? t('Working…') : t('Ask the model')}
        </Button>
      </div>
      <ProblemNote problem={problem} />
    </>
  );
}

export function ActionDialog({ initial, library }: { initial: LibraryAction; library: LibraryView }): ReactNode {
  const [action, setAction] = useState(initial);
  const [isProposing, setIsProposing] = useState(false);
  const settled = useSettled(action);
  const { data: preview, problem, isCurrent } = useQuery('previewLibraryAction', [settled]);
  const lost = preview?.boundary.filter(({ status }) => status !== 'kept').map(({ message }) => message) ?? [];

  function accept(proposed: LibraryAction): void {
    setAction(proposed);
    setIsProposing(false);
  }

  return (
    <Dialog
      wide
      {...ACTION_WORDS[action.kind]}
      hasUnsavedWork={action !== initial}
      onClose={() => openAction(null)}
      footer={
        NEEDS_TEXT.includes(action.kind) && (
          <Button icon={Sparkles} aria-expanded={isProposing} onClick={() => setIsProposing(!isProposing)}>
            {t('Propose the text…')}
          </Button>
        )
      }
      submit={{
        label: t('Add to plan'),
        disabled: !preview || !isCurrent || settled !== action,
        action: () => alterPlan(() => api.takeLibraryAction(action).then(() => openAction(null))),
      }}
    >
      {isProposing && <Proposal action={settled} onProposed={accept} />}
      <ActionFields action={action} library={library} onChange={setAction} />
      {problem?.code === 'text-needed' ? (
        <p className="secondary">{t('The diff appears here once the form is filled in.')}</p>
      ) : (
        <ProblemNote problem={problem} />
      )}
      {preview && (
        <>
          <Warnings texts={[...new Set([...preview.notes, ...lost.slice(0, 3)])]} />
          <FileDiffs edits={preview.edits} />
        </>
      )}
    </Dialog>
  );
}
