import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Evaluation, ProjectView } from '../../src-main/api/contract';
import { askToRun } from '../state/plan-actions';
import { useQuery } from '../state/use-query';
import { attempt, openDialog, showScreen } from '../state/view';
import { useNewestStep, useProject } from '../state/workspace';
import { takeSuggestion, titleOf } from '../suggestions/queue';
import { Badge } from '../ui/badge';
import { t } from '../ui/i18n';
import { Prose } from '../ui/notes';
import { useTopSuggestions } from './top-suggestions';

interface NextStep {
  title: string;
  reason: string;
  isHint?: boolean;
  act: () => void;
}

function findNextSteps({ steps, taskCount }: ProjectView, fix: Evaluation['fix'] | undefined): NextStep[] {
  const newest = steps.at(-1)!;
  const needsRuns = taskCount > 0 && (newest.stale || (newest.change ? !newest.verdict : !newest.figures));
  const candidates = [
    fix && {
      title: t('Write the lost rule'),
      reason: t('The traces show it breaking. It belongs in {{path}}.', { path: fix.path }),
      act: () => openDialog({ kind: 'rule', ...fix, rule: fix }),
    },
    taskCount < 10 && {
      title: t('Add tasks'),
      reason: t('Evals judge each change. Ten tasks is a start.'),
      act: () => showScreen('tasks'),
    },
    needsRuns && {
      title: newest.change ? t('Check the change') : t('Measure the baseline'),
      reason: newest.stale
        ? t('Its inputs changed since it ran.')
        : t('Runs give each node its pass rate, latency and cost.'),
      act: () => askToRun(newest),
    },
    newest.verdict === 'holds' && {
      title: t('Export or apply'),
      reason: t('The newest change holds.'),
      act: () => showScreen('export'),
    },
  ];
  return candidates.flatMap((candidate) => candidate || []);
}

export function NextSteps(): ReactNode {
  const newest = useNewestStep();
  const evaluation = useQuery('getEvaluation', newest.verdict === 'worse' ? [newest.id] : null).data;
  const suggested = useTopSuggestions().map((suggestion) => ({
    title: titleOf(suggestion),
    reason: suggestion.evidence.join(' '),
    isHint: suggestion.isHint,
    act: () => void attempt(() => takeSuggestion(suggestion)),
  }));
  const nextSteps: NextStep[] = [...findNextSteps(useProject(), evaluation?.fix), ...suggested];
  if (nextSteps.length === 0) return null;
  return (
    <section className="next-steps">
      <h3>{t('Suggested next')}</h3>
      {nextSteps.map(({ title, reason, isHint, act }) => (
        <button key={title} title={title} type="button" onClick={act}>
          <b className="row">
            <span>{title}</span> {isHint && <Badge>{t('Hint')}</Badge>} <ChevronRight className="push muted" />
          </b>
          <p className="secondary">
            <Prose text={reason} />
          </p>
        </button>
      ))}
    </section>
  );
}
