import type { ReactNode } from 'react';
import type { RunView } from '../../src-main/api/contract';
import { OutcomeBadge } from '../ui/badge';
import { dollars, duration, modelLabel, sourceLabel } from '../ui/format';

/** The end of a run's heading: how it went, and on what. */
export function RunFigures({ run }: { run: RunView }): ReactNode {
  return (
    <>
      <OutcomeBadge outcome={run.passed ? 'pass' : 'fail'} />
      <span className="secondary push" title={sourceLabel(run.source)}>
        {duration(run.latencyMs)} · {dollars(run.costUsd)}
        <span className="wide-only"> · {modelLabel(run.source)}</span>
      </span>
    </>
  );
}
