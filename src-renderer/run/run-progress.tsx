import type { ReactNode } from 'react';
import type { RunProgress as Progress } from '../../src-main/api/contract';
import { useProject } from '../state/workspace';
import { Meter } from '../ui/controls';
import { count, dollars } from '../ui/format';

function timeLeft(seconds: number): string {
  return seconds < 90 ? `${Math.ceil(seconds)} s left` : `${Math.round(seconds / 60)} min left`;
}

export function RunProgress({ progress }: { progress: Progress }): ReactNode {
  const { source } = useProject();
  const { mode, done, planned, errors, spentUsd, secondsLeft } = progress;
  const facts = [
    source.demo ? 'Scripted demo model, nothing paid' : `Spent: ${dollars(spentUsd)}`,
    secondsLeft !== null && timeLeft(secondsLeft),
    errors > 0 && count(errors, 'error'),
  ];
  return (
    <div className="stack grow">
      <strong>
        {mode === 'check' ? 'Checking' : 'Running'}: {done} of {count(planned, 'run')}
      </strong>
      <Meter accent share={planned ? done / planned : 0} />
      <span className="secondary">{facts.filter(Boolean).join(' · ')}</span>
    </div>
  );
}
