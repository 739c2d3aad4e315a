import type { ReactNode } from 'react';
import type { StepView } from '../../src-main/api/contract';
import type { FollowUp } from '../../src-main/core/changes/change';
import { StepBadge } from '../plan/step-badge';
import { addChange, removeStep } from '../state/plan-actions';
import { useQuery } from '../state/use-query';
import { attempt, openDialog, showScreen } from '../state/view';
import { useNewestStep } from '../state/workspace';
import { Forecast } from '../suggestions/forecast';
import { Button } from '../ui/controls';
import { FileDiffs } from '../ui/diff';
import { t } from '../ui/i18n';
import { ProblemNote, Prose } from '../ui/notes';
import { BoundaryReport, LineActions } from './boundary-report';

function FollowUpOffer({ followUp: { title, reason, files } }: { followUp: FollowUp }): ReactNode {
  return (
    <section className="inspector-section">
      <h3>{t('A further edit')}</h3>
      <p className="secondary">
        <Prose text={reason} />
      </p>
      <div>
        <Button look="accent" onClick={() => attempt(() => addChange({ kind: 'edit', title, files }))}>
          {title}
        </Button>
      </div>
    </section>
  );
}

export function StepDetails({ step }: { step: StepView }): ReactNode {
  const { data: variant } = useQuery('getVariant', [step.id]);
  const isNewest = useNewestStep().id === step.id;
  const written = variant?.edits.filter((edit) => edit.after !== null) ?? [];
  const mainFile = written.find((edit) => edit.movedFrom) ?? written[0];

  return (
    <>
      <header className="bar">
        <h2 className="clip" title={step.title}>
          {step.title}
        </h2>
        <StepBadge step={step} />
        {step.figures && (
          <Button look="link" className="push wide-only" onClick={() => showScreen('evals')}>
            {t('See evals →')}
          </Button>
        )}
      </header>
      <div className="scroll">
        {step.problem && (
          <section className="inspector-section">
            <ProblemNote problem={step.problem} />
            <p className="secondary">{t('The change stays in the plan and alters nothing.')}</p>
            <div>
              <Button onClick={() => removeStep(step)}>{t('Remove this change')}</Button>
            </div>
          </section>
        )}
        {/* A follow-up holds whole files, so it fits only while nothing has come after its change. */}
        {isNewest && variant?.followUp && <FollowUpOffer followUp={variant.followUp} />}
        {variant && variant.boundary.length > 0 && (
          <section className="inspector-section">
            <div>
              <h3>{t('What the boundary guaranteed')}</h3>
              <p className="secondary">{t('What was true before this change.')}</p>
            </div>
            <BoundaryReport
              lines={variant.boundary}
              actions={(line) => <LineActions variant={step.id} line={line} />}
            />
          </section>
        )}
        <Forecast variant={step.id} />
      </div>
      {variant && variant.edits.length > 0 && (
        <section className="inspector-files" aria-label={t('Files')}>
          <header className="bar">
            <h3>{t('Files')}</h3>
            <span className="secondary grow">{t('{{count}} changed', { count: variant.edits.length })}</span>
            {isNewest && (
              <Button look="link" onClick={() => openDialog({ kind: 'edit', path: mainFile?.path })}>
                {t('Edit a file')}
              </Button>
            )}
          </header>
          <div className="scroll">
            <FileDiffs edits={variant.edits} />
          </div>
        </section>
      )}
    </>
  );
}
