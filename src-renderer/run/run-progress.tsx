import type { ReactNode } from 'react';
import type { RunProgress as Progress } from '../../src-main/api/contract';
import { useProject } from '../state/workspace';
import { Meter } from '../ui/controls';
import { dollars } from '../ui/format';
import { t } from '../ui/i18n';

function timeLeft(seconds: number): string {
  return seconds < 90
    ? t('{{seconds}} s left', { seconds: Math.ceil(seconds) })
    : t('{{minutes}} min left', { minutes: Math.round(seconds / 60) });
}

export function RunProgress({ progress }: { progress: Progress }): ReactNode {
  const { source } = useProject();
  const { mode, done, planned, errors, spentUsd, secondsLeft } = progress;
  const runs = t('{{count}} runs', { count: planned, defaultValue_one: '{{count}} run' });
  const facts = [
    source.demo ? t('Scripted demo model, nothing paid') : t('Spent: {{cost}}', { cost: dollars(spentUsd) }),
    secondsLeft !== null && timeLeft(secondsLeft),
    errors > 0 && t('{{count}} errors', { count: errors, defaultValue_one: '{{count}} error' }),
  ];
  return (
    <div className="stack grow">
      <strong>
        {mode === 'check'
          ? t('Checking: {{done}} of {{runs}}', { done, runs })
          : t('Running: {{done}} of {{runs}}', { done, runs })}
      </strong>
      <Meter accent share={planned ? done / planned : 0} />
      <span className="secondary">{facts.filter(Boolean).join(' · ')}</span>
    </div>
  );
}
