import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAction } from '../state/use-action';
import { useQuery } from '../state/use-query';
import { useView } from '../state/view';
import { useProject, useWorkspace } from '../state/workspace';
import { Button, IconButton, Meter } from '../ui/controls';
import { t } from '../ui/i18n';
import { ProblemNote, Prose } from '../ui/notes';
import { findFold, findTourStage, TOUR_LENGTH } from './tour-stage';

export function Tour(): ReactNode {
  const project = useProject();
  const fold = findFold(project);
  const evaluation = useQuery('getEvaluation', fold?.verdict === 'worse' ? [fold.id] : null).data;
  const isReadingTrace = useView((view) => view.screen === 'traces') && evaluation !== undefined;
  const [readFold, setReadFold] = useState<string>();
  if (isReadingTrace && readFold !== fold?.id) setReadFold(fold?.id);
  const hasExported = useView((view) => view.exported !== null);
  const isRunning = useWorkspace((workspace) => workspace.progress !== null);
  const { perform, isBusy, problem } = useAction();
  const stage = findTourStage({ project, evaluation, hasReadTrace: readFold === fold?.id, hasExported });
  if (!stage) return null;

  return (
    <section className="stack tour" aria-label={t('Tour')}>
      <div className="row">
        <h3>{t('Tour')}</h3>
        <small className="grow">{t('{{number}} of {{total}}', { number: stage.number, total: TOUR_LENGTH })}</small>
        <IconButton small icon={X} label={t('Close the tour')} onClick={() => useView.setState({ showsTour: false })} />
      </div>
      <Meter accent share={stage.number / TOUR_LENGTH} />
      <h4>{stage.title}</h4>
      <p className="secondary">
        <Prose text={stage.text} />
      </p>
      <ProblemNote problem={problem} />
      <Button look="accent" disabled={isBusy || isRunning} onClick={() => perform(stage.act)}>
        {stage.button}
      </Button>
    </section>
  );
}
