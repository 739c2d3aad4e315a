import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Evaluation, ProjectView } from '../../src-main/api/contract';
import { askToRun } from '../state/plan-actions';
import { useQuery } from '../state/use-query';
import { openDialog, showScreen } from '../state/view';
import { useNewestStep, useProject } from '../state/workspace';

interface NextStep {
  title: string;
  reason: string;
  act: () => void;
}

function findNextSteps({ steps, taskCount }: ProjectView, fix: Evaluation['fix'] | undefined): NextStep[] {
  const newest = steps.at(-1)!;
  const needsRuns = taskCount > 0 && (newest.stale || (newest.change ? !newest.verdict : !newest.figures));
  const candidates = [
    fix && {
      title: 'Write the lost rule',
      reason: `The traces show it breaking. It belongs in ${fix.path}.`,
      act: () => openDialog({ kind: 'rule', ...fix, rule: fix }),
    },
    taskCount < 10 && {
      title: 'Add tasks',
      reason: 'Evals judge each change. Ten tasks is a start.',
      act: () => showScreen('tasks'),
    },
    needsRuns && {
      title: newest.change ? 'Check the change' : 'Measure the baseline',
      reason: newest.stale
        ? 'Its inputs changed since it ran.'
        : 'Runs give each node its pass rate, latency and cost.',
      act: () => askToRun(newest),
    },
    newest.verdict === 'holds' && {
      title: 'Export or apply',
      reason: 'The newest change holds.',
      act: () => showScreen('export'),
    },
  ];
  return candidates.flatMap((candidate) => candidate || []);
}

export function NextSteps(): ReactNode {
  const newest = useNewestStep();
  const evaluation = useQuery('getEvaluation', newest.verdict === 'worse' ? [newest.id] : null).data;
  const nextSteps = findNextSteps(useProject(), evaluation?.fix);
  if (nextSteps.length === 0) return null;
  return (
    <section className="next-steps">
      <h3>Suggested next</h3>
      {nextSteps.map(({ title, reason, act }) => (
        <button key={title} type="button" onClick={act}>
          <b className="row">
            {title} <ChevronRight className="push muted" />
          </b>
          <p className="secondary">{reason}</p>
        </button>
      ))}
    </section>
  );
}
