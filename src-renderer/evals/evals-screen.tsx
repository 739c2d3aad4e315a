import './evals.css';
import type { ReactNode } from 'react';
import type { Evaluation } from '../../src-main/api/contract';
import { RunProgress } from '../run/run-progress';
import { useQuery } from '../state/use-query';
import { useSelectedStep, useWorkspace } from '../state/workspace';
import { age, sourceLabel, tokens } from '../ui/format';
import { t } from '../ui/i18n';
import { Facts, Pending, Warnings } from '../ui/notes';
import { LatencyPlot } from './latency-plot';
import { Metrics } from './metrics';
import { NoRuns } from './no-runs';
import { TaskTable } from './task-table';
import { VerdictBanner } from './verdict-banner';

function ProposedFix({ fix }: { fix: NonNullable<Evaluation['fix']> }): ReactNode {
  return (
    <section className="card padded stack" aria-label={t('Proposed fix')}>
      <div className="row">
        <h3 className="nowrap">{t('Proposed fix')}</h3>
        <small className="push clip" title={fix.path}>
          {fix.path.split('/').at(-1)}
        </small>
      </div>
      <pre className="proposed-rule" tabIndex={0}>
        {fix.text}
      </pre>
      <p className="secondary">{t('The boundary used to enforce this rule. Now it has to be written down.')}</p>
    </section>
  );
}

function Provenance({ evaluation: { before, after, source, checkedAt } }: { evaluation: Evaluation }): ReactNode {
  const sides = [before, after].filter((side) => side !== null);
  const each = (show: (side: (typeof sides)[number]) => string): string => sides.map(show).join(' → ');
  return (
    <section className="card padded stack">
      <h3>{sourceLabel(source)}</h3>
      <Facts
        facts={{
          [t('Model calls a run')]: each((side) => side.modelCalls.toFixed(1)),
          [t('Input tokens a run')]: each((side) =>
            side.inputTokens === null ? t('unknown') : tokens(side.inputTokens),
          ),
          [t('Oldest run')]: each((side) => age(side.oldestRunAt)),
          [t('Checked')]: checkedAt && age(checkedAt),
        }}
      />
    </section>
  );
}

function LiveBanner(): ReactNode {
  const progress = useWorkspace((workspace) => workspace.progress);
  return (
    progress && (
      <section className="banner tone-accent" aria-label={t('Progress')}>
        <RunProgress progress={progress} />
      </section>
    )
  );
}

export function EvalsScreen(): ReactNode {
  const step = useSelectedStep();
  const isRunning = useWorkspace(({ progress }) => progress?.variant === step.id);
  const { data: evaluation, problem, isCurrent } = useQuery('getEvaluation', [step.id]);
  if (!evaluation || !isCurrent) return <Pending problem={problem} />;
  const { after, before, stale, errors, fix } = evaluation;

  return (
    <div className="page">
      {isRunning ? <LiveBanner /> : after && <VerdictBanner step={step} evaluation={evaluation} />}
      {stale && !isRunning && (
        <Warnings
          texts={[
            t(
              'These figures are stale: the files, tasks or settings have changed since the runs were made. Run again to renew them.',
            ),
          ]}
        />
      )}
      <Warnings
        texts={errors.map((error) =>
          t('{{count}} attempts ended in an error, and did not count as failing: {{message}}', {
            ...error,
            defaultValue_one: '1 attempt ended in an error, and did not count as failing: {{message}}',
          }),
        )}
      />
      {!after && !isRunning && <NoRuns />}
      {after && (
        <>
          <Metrics before={before} after={after} evaluation={evaluation} />
          <div className={`columns ${stale ? 'stale' : ''}`}>
            <TaskTable key={step.id} evaluation={evaluation} />
            <aside className="scroll" tabIndex={0}>
              <LatencyPlot evaluation={evaluation} />
              {fix && <ProposedFix fix={fix} />}
              <Provenance evaluation={evaluation} />
            </aside>
          </div>
        </>
      )}
    </div>
  );
}
