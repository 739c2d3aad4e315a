import type { ReactNode } from 'react';
import type { AgentEvent } from '../../src-main/core/trace/events';
import { t } from '../ui/i18n';
import { StepLabel } from './step-label';
import { resultOf, toJson } from './step-words';
import { isCall, stepsInside, type Step } from './steps';
import { TextView } from './text-view';

const MOST_READS = 50;

interface HandoffProps {
  step: Step;
  event: AgentEvent;
  steps: Step[];
  onPick: (step: Step) => void;
}

function characters(count: number): string {
  return t('{{count}} characters', { count, defaultValue_one: '{{count}} character' });
}

/** Both crossings of a subagent's boundary, and what stayed behind it. */
export function HandoffView({ step, event, steps, onPick }: HandoffProps): ReactNode {
  const reads = stepsInside(steps, step).flatMap((inner) =>
    inner.parent === step && isCall(inner.event) ? { inner, length: inner.event.result.length } : [],
  );
  const total = reads.reduce((sum, read) => sum + read.length, 0);
  const { prompt } = event.input;
  return (
    <div className="stack handoff">
      <h4>{t('What it was told')}</h4>
      <TextView text={typeof prompt === 'string' ? prompt : toJson(event.input)} />
      <h4>
        {t('What it read')} <small>{characters(total)}</small>
      </h4>
      {reads.length === 0 && <p className="secondary">{t('The trace shows no call by it.')}</p>}
      <div>
        {reads.slice(0, MOST_READS).map(({ inner, length }) => (
          <button key={inner.number} type="button" className="row" onClick={() => onPick(inner)}>
            <StepLabel step={inner} />
            <small className="push nowrap">{characters(length)}</small>
          </button>
        ))}
        {reads.length > MOST_READS && (
          <small>{t('The timeline has the other {{rest}}.', { rest: reads.length - MOST_READS })}</small>
        )}
      </div>
      <h4>
        {event.handoff ? t('What it said to the user') : t('What it passed back')}{' '}
        <small>{characters(event.result.length)}</small>
      </h4>
      <TextView text={resultOf(event)} />
    </div>
  );
}
