import { useState, type ReactNode } from 'react';
import type { RunEstimate, RunOptions } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { attempt, useView } from '../state/view';
import { refresh, useProject } from '../state/workspace';
import { Choice, Field } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { count, dollars, sourceLabel } from '../ui/format';
import { Facts, Warnings } from '../ui/notes';

const STOP_NOTICES = {
  errors: 'The run stopped after repeated errors, which the Evals screen lists. The runs that finished are kept.',
  cancelled: 'Cancelled. The runs that finished are kept.',
  cap: 'The cap was reached. The runs that finished are kept, so running again carries on from here.',
};

function startRun(options: RunOptions): void {
  void attempt(async () => {
    const { stopped } = await api.run(options).finally(refresh);
    useView.setState({ notice: stopped && STOP_NOTICES[stopped] });
  });
}

function describeCost({ source, costUsd, basis }: RunEstimate): string {
  if (source.demo) return 'Nothing: the demo model is free';
  if (costUsd === null) return 'Unknown: this model has no price';
  return `About ${dollars(costUsd)}, from ${basis === 'stored-runs' ? 'earlier runs' : 'the size of the prompts'}`;
}

export function CostDialog({ options, estimate: first }: { options: RunOptions; estimate: RunEstimate }): ReactNode {
  const { steps } = useProject();
  const [fresh, setFresh] = useState(false);
  const [caps, setCaps] = useState<Pick<RunOptions, 'maxCostUsd' | 'maxTokens'>>({});
  const estimate = useQuery('estimateRun', fresh ? [{ ...options, fresh }] : null).data ?? first;
  const titleOf = (id: string | null): string | undefined => steps.find((step) => step.id === id)?.title;
  const isCheck = options.mode === 'check';
  const exceedsCap = !estimate.source.demo && (estimate.costUsd ?? 0) > (caps.maxCostUsd ?? estimate.maxCostUsd);

  return (
    <Dialog
      title={`${isCheck ? 'Check' : 'Run'} ${titleOf(estimate.variant)}`}
      description={
        isCheck
          ? 'Every task runs on both sides. More runs go only where there is doubt.'
          : 'Every task runs on this variant.'
      }
      submit={{ label: isCheck ? 'Start check' : 'Start runs', action: () => startRun({ ...options, ...caps, fresh }) }}
    >
      <Facts
        facts={{
          Against: titleOf(estimate.against),
          Model: sourceLabel(estimate.source),
          Runs: `About ${count(estimate.runs, 'new run')} on ${count(estimate.tasks, 'task')}`,
          Reused: estimate.storedRuns > 0 && count(estimate.storedRuns, 'stored run'),
          'Estimated cost': <strong>{describeCost(estimate)}</strong>,
        }}
      />
      {!estimate.source.demo &&
        (estimate.costUsd === null ? (
          <Field label="Token cap" hint="With no price, tokens are the limit. The run stops before it would pass this.">
            <input
              type="number"
              required
              min={1}
              defaultValue={estimate.maxTokens ?? ''}
              onChange={(event) => setCaps({ maxTokens: event.target.valueAsNumber })}
            />
          </Field>
        ) : (
          <Field label="Cap in dollars" hint="The run stops before it would pass this, and keeps what finished.">
            <input
              type="number"
              required
              min={0.01}
              step="any"
              defaultValue={estimate.maxCostUsd}
              onChange={(event) => setCaps({ maxCostUsd: event.target.valueAsNumber })}
            />
          </Field>
        ))}
      {exceedsCap && <Warnings texts={['The estimate is above the cap, so the run may stop before it is done.']} />}
      {first.storedRuns > 0 && <Choice label="Reuse no stored run" checked={fresh} onChange={setFresh} />}
    </Dialog>
  );
}
