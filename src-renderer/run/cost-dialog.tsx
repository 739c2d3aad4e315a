import { useState, type ReactNode } from 'react';
import type { RunEstimate, RunOptions } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { attempt, useView } from '../state/view';
import { refresh, useProject } from '../state/workspace';
import { Choice } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { dollars, sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { Facts, Warnings } from '../ui/notes';
import { CapField, type Caps } from './cap-field';
import { RunnerField } from './runner-field';

const STOP_NOTICES = {
  errors: t('The run stopped after repeated errors, which the Evals screen lists. The runs that finished are kept.'),
  cancelled: t('Cancelled. The runs that finished are kept.'),
  cap: t('The cap was reached. The runs that finished are kept, so running again carries on from here.'),
};

function startRun(options: RunOptions): void {
  void attempt(async () => {
    const { stopped, notices } = await api.run(options).finally(refresh);
    useView.setState({ notice: [...(stopped ? [STOP_NOTICES[stopped]] : []), ...notices].join(' ') || null });
  });
}

function describeCost({ source, costUsd, basis }: RunEstimate): string {
  if (source.demo) return t('Nothing: the demo model is free');
  if (costUsd === null) return t('Unknown: this model has no price');
  return basis === 'stored-runs'
    ? t('About {{cost}}, from earlier runs', { cost: dollars(costUsd) })
    : t('About {{cost}}, from the size of the prompts', { cost: dollars(costUsd) });
}

export function CostDialog({ options, estimate: first }: { options: RunOptions; estimate: RunEstimate }): ReactNode {
  const { steps } = useProject();
  const [fresh, setFresh] = useState(false);
  const [caps, setCaps] = useState<Caps>({});
  const estimate = useQuery('estimateRun', fresh ? [{ ...options, fresh }] : null).data ?? first;
  const titleOf = (id: string | null): string | undefined => steps.find((step) => step.id === id)?.title;
  const isCheck = options.mode === 'check';
  const exceedsCap = !estimate.source.demo && (estimate.costUsd ?? 0) > (caps.maxCostUsd ?? estimate.maxCostUsd);
  const name = titleOf(estimate.variant);

  return (
    <Dialog
      title={isCheck ? t('Check {{name}}', { name }) : t('Run {{name}}', { name })}
      description={
        isCheck
          ? t('Every task runs on both sides. More runs go only where there is doubt.')
          : t('Every task runs on this variant.')
      }
      submit={{
        label: isCheck ? t('Start check') : t('Start runs'),
        action: () => startRun({ ...options, ...caps, fresh }),
      }}
    >
      <Facts
        facts={{
          [t('Against')]: titleOf(estimate.against),
          [t('Model')]: sourceLabel(estimate.source),
          [t('Runs')]: t('About {{runs}} on {{tasks}}', {
            runs: t('{{count}} new runs', { count: estimate.runs, defaultValue_one: '{{count}} new run' }),
            tasks: t('{{count}} tasks', { count: estimate.tasks, defaultValue_one: '{{count}} task' }),
          }),
          [t('Reused')]:
            estimate.storedRuns > 0 &&
            t('{{count}} stored runs', { count: estimate.storedRuns, defaultValue_one: '{{count}} stored run' }),
          [t('Estimated cost')]: <strong>{describeCost(estimate)}</strong>,
        }}
      />
      {!estimate.source.demo && <CapField estimate={estimate} onChange={setCaps} />}
      {exceedsCap && <Warnings texts={[t('The estimate is above the cap, so the run may stop before it is done.')]} />}
      <RunnerField />
      {first.storedRuns > 0 && <Choice label={t('Reuse no stored run')} checked={fresh} onChange={setFresh} />}
    </Dialog>
  );
}
