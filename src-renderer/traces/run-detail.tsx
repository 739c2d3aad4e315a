import { useState, type ReactNode } from 'react';
import type { RunView } from '../../src-main/api/contract';
import { Badge, OutcomeBadge } from '../ui/badge';
import { Segments } from '../ui/controls';
import { tokens } from '../ui/format';
import { Facts } from '../ui/notes';
import type { Step } from './align';

const TABS = [
  { value: 'checks', label: 'Checks' },
  { value: 'context', label: 'Context size' },
];
const PARTS = ['system', 'tools', 'skills', 'messages'] as const;

function Checks({ run }: { run: RunView }): ReactNode {
  if (run.checks.length === 0) return <p className="secondary">This task has no checks.</p>;
  return (
    <ul className="stack">
      {run.checks
        .toSorted((left, right) => Number(left.ok) - Number(right.ok))
        .map((check, index) => (
          <li key={index} className="stack trace-check">
            <p className="row">
              <OutcomeBadge outcome={check.ok ? 'pass' : 'fail'} />
              <b>{check.check}</b>
            </p>
            {!check.ok && <Facts facts={{ Expected: check.expected, Got: check.got || 'Nothing' }} />}
          </li>
        ))}
    </ul>
  );
}

function ContextChart({ steps, current }: { steps: Step[]; current: Step }): ReactNode {
  const calls = steps.flatMap(({ event, number, depth }) => {
    if (event.kind !== 'model' || !event.context) return [];
    const { context } = event;
    return { number, depth, context, total: PARTS.reduce((sum, part) => sum + context[part], 0) };
  });
  const most = Math.max(1, ...calls.map((call) => call.total));
  return (
    <>
      <p className="row caption">
        Tokens in each model call
        <span className="push" />
        {PARTS.map((part) => (
          <span key={part} className="nowrap">
            <i className={`swatch part-${part}`} /> {part}
          </span>
        ))}
      </p>
      <div className="context-chart caption">
        {calls.map(({ number, depth, context, total }) => (
          <div key={number} aria-current={number === current.number}>
            {tokens(total)}
            <div style={{ height: `${(total / most) * 70}%` }}>
              {PARTS.map((part) => (
                <span key={part} className={`part-${part}`} style={{ flex: context[part] }} />
              ))}
            </div>
            {depth > 0 ? `↳ ${number}` : `Step ${number}`}
          </div>
        ))}
      </div>
    </>
  );
}

export function RunDetail({
  letter,
  run,
  steps,
  current,
}: {
  letter: string;
  run: RunView;
  steps: Step[];
  current: Step;
}): ReactNode {
  const [tab, setTab] = useState('checks');
  return (
    <section className="trace-panel" aria-label="Run detail">
      <header className="bar">
        <Badge>{letter}</Badge>
        <h3 className="grow">The whole run</h3>
        <Segments look="tabs" label="Run detail" options={TABS} value={tab} onChange={setTab} />
      </header>
      <div className="scroll padded stack grow">
        {tab === 'checks' ? <Checks run={run} /> : <ContextChart steps={steps} current={current} />}
      </div>
    </section>
  );
}
