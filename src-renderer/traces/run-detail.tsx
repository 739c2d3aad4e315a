import { Check, X } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { BASELINE, type CheckResult } from '../../src-main/api/contract';
import { LiveGraph } from '../canvas/live-graph';
import { recall, remember } from '../state/memory';
import { OutcomeBadge } from '../ui/badge';
import { Segments } from '../ui/controls';
import { t } from '../ui/i18n';
import { Facts } from '../ui/notes';
import { ContextChart } from './context-chart';
import { nodesOf } from './steps';
import type { Cursor, Shown, Stepper } from './use-stepper';

const TABS = [
  { value: 'checks', label: t('Checks') },
  { value: 'context', label: t('Context size') },
  { value: 'graph', label: t('Canvas') },
];
const TAB_MEMORY = 'trace tab';

export function CheckSummary({ checks }: { checks: CheckResult[] | undefined }): ReactNode {
  if (!checks) return <p className="bar trace-summary" />;
  const failed = checks.filter((check) => !check.ok);
  const passed = failed.length === 0;
  return (
    <p className="bar trace-summary secondary">
      <b className={`row ${passed ? 'better' : 'worse'}`}>
        {passed ? <Check /> : <X />}
        {passed
          ? t('{{count}} of {{count}} checks passed', { count: checks.length, defaultValue_one: '1 of 1 check passed' })
          : t('{{failed}} of {{count}} checks failed', {
              failed: failed.length,
              count: checks.length,
              defaultValue_one: '1 of 1 check failed',
            })}
      </b>
      <span className="clip grow">
        {passed
          ? checks.map(({ check }) => check).join(' · ')
          : t('Wanted: {{checks}}', { checks: failed.map(({ check }) => check).join(' · ') })}
      </span>
    </p>
  );
}

function Checks({ checks }: { checks: CheckResult[] }): ReactNode {
  if (checks.length === 0) return <p className="secondary">{t('This task has no checks.')}</p>;
  return (
    <ul className="stack">
      {checks
        .toSorted((left, right) => Number(left.ok) - Number(right.ok))
        .map((check, index) => (
          <li key={index} className="stack trace-check">
            <p className="row">
              <OutcomeBadge outcome={check.ok ? 'pass' : 'fail'} />
              <b>{check.check}</b>
            </p>
            {!check.ok && <Facts facts={{ [t('Expected')]: check.expected, [t('Got')]: check.got || t('Nothing') }} />}
          </li>
        ))}
    </ul>
  );
}

function FollowingGraph({ run, stepper, cursor }: RunDetailProps): ReactNode {
  const steps = stepper.steps[cursor.side];
  const used = useMemo(() => [...new Set(steps.flatMap(nodesOf))], [steps]);
  return <LiveGraph variant={run.variant ?? BASELINE} active={nodesOf(cursor.step)} used={used} />;
}

interface RunDetailProps {
  title: ReactNode;
  run: Shown;
  stepper: Stepper;
  cursor: Cursor;
}

export function RunDetail(props: RunDetailProps): ReactNode {
  const { title, run, stepper, cursor } = props;
  const [chosen, setChosen] = useState(
    () => recall<string>(TAB_MEMORY) ?? (run.passed === false ? 'checks' : 'context'),
  );
  const tabs = TABS.filter(({ value }) => run.checks || value !== 'checks');
  const tab = tabs.some(({ value }) => value === chosen) ? chosen : 'context';
  return (
    <section className="trace-panel" aria-label={t('Run detail')}>
      <header className="bar trace-panel-title">
        {title}
        <h3>{t('The whole trace')}</h3>
      </header>
      <div className="bar trace-panel-tabs">
        <Segments
          look="tabs"
          label={t('Run detail')}
          options={tabs}
          value={tab}
          onChange={(next) => {
            setChosen(next);
            remember(TAB_MEMORY, next);
          }}
        />
      </div>
      <div className="scroll trace-panel-body" tabIndex={0}>
        {tab === 'checks' && <Checks checks={run.checks ?? []} />}
        {tab === 'context' && <ContextChart stepper={stepper} cursor={cursor} />}
        {tab === 'graph' && <FollowingGraph {...props} />}
      </div>
    </section>
  );
}
