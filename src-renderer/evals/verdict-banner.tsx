import { CircleQuestionMark, Play, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Evaluation, StepView } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useCommands } from '../state/commands';
import { askToRun, removeStep } from '../state/plan-actions';
import { attempt, openDialog, openTrace, showScreen } from '../state/view';
import { Badge, OUTCOMES } from '../ui/badge';
import { Button } from '../ui/controls';
import { dollars } from '../ui/format';
import { t } from '../ui/i18n';
import { Prose } from '../ui/notes';

interface BannerProps {
  step: StepView;
  evaluation: Evaluation;
}

function Actions({ step, evaluation: { verdict, fix, toSettle, source, tasks } }: BannerProps): ReactNode {
  const accept = (): Promise<void> => attempt(() => api.acceptChange(step.id, true));
  const writeRule = (): unknown => fix && openDialog({ kind: 'rule', ...fix, rule: fix });
  const [group, isInDoubt] = [t('Verdict'), verdict === 'worse' || verdict === 'unclear'];
  useCommands([
    isInDoubt && fix !== null && { id: 'evals.fix', group, title: t('Fix: write the rule'), keys: 'w', run: writeRule },
    isInDoubt && !step.accepted && { id: 'evals.accept', group, title: t('Accept anyway'), run: accept },
    isInDoubt && { id: 'evals.revert', group, title: t('Revert'), run: () => removeStep(step) },
  ]);
  if (!step.change) return null;
  if (!verdict)
    return (
      <Button look="primary" icon={Play} onClick={() => askToRun(step)}>
        {t('Get a verdict')}
      </Button>
    );
  if (verdict === 'holds') return <Button onClick={() => showScreen('export')}>{t('Export or apply')}</Button>;
  const settlesWithRuns = toSettle !== null && toSettle.runs > 0;
  const needsTasks = verdict === 'unclear' && !settlesWithRuns;
  const failing = tasks.find(({ failure }) => failure !== null);
  return (
    <>
      {step.accepted ? <Badge>{t('Accepted anyway')}</Badge> : <Button onClick={accept}>{t('Accept anyway')}</Button>}
      {fix && (
        <Button look="primary" onClick={writeRule}>
          {t('Fix: write the rule')}
        </Button>
      )}
      {!fix && !settlesWithRuns && failing && (
        <Button look={needsTasks ? 'plain' : 'primary'} onClick={() => openTrace({ taskId: failing.id })}>
          {t('Open a failed run')}
        </Button>
      )}
      {needsTasks && (
        <Button look={fix ? 'plain' : 'primary'} onClick={() => showScreen('tasks')}>
          {t('Go to tasks')}
        </Button>
      )}
      {settlesWithRuns && (
        <Button look="primary" onClick={() => askToRun(step)}>
          {t('About {{count}} more runs', { count: toSettle.runs, defaultValue_one: 'About 1 more run' })}
          {!source.demo && toSettle.costUsd !== null && `, ~${dollars(toSettle.costUsd)}`}
        </Button>
      )}
      <Button icon={Undo2} onClick={() => removeStep(step)}>
        {t('Revert')}
      </Button>
    </>
  );
}

export function VerdictBanner({ step, evaluation }: BannerProps): ReactNode {
  const { verdict, headline, detail, stale } = evaluation;
  const outcome = verdict && OUTCOMES[verdict];
  const Icon = outcome?.icon ?? CircleQuestionMark;
  return (
    <section className={`banner tone-${outcome && !stale ? outcome.tone : 'plain'}`} aria-label={t('Verdict')}>
      {outcome && (
        <span className="banner-icon">
          <Icon />
        </span>
      )}
      <div className="banner-text">
        <h1>
          {outcome && <span className="banner-word">{outcome.word}: </span>}
          <Prose text={headline} />
        </h1>
        {detail && (
          <p className="muted">
            <Prose text={detail} />
          </p>
        )}
      </div>
      <div className="row push">
        <Actions step={step} evaluation={evaluation} />
      </div>
    </section>
  );
}
