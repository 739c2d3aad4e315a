import type { ReactNode } from 'react';
import type { ModelEvent, TraceEvent, Usage } from '../../src-main/core/trace/events';
import { Badge } from '../ui/badge';
import { Segments } from '../ui/controls';
import { dollars, duration, tokens } from '../ui/format';
import { t } from '../ui/i18n';
import { Facts } from '../ui/notes';
import { ContextView } from './context-view';
import { HandoffView } from './handoff-view';
import { describeStep, inputOf, resultOf, SOURCES } from './step-words';
import { ownerOf, stepsInside, type Step } from './steps';
import { TextView } from './text-view';

export const DETAIL_TABS = [
  { value: 'result', label: t('Result') },
  { value: 'input', label: t('Input') },
  { value: 'context', label: t('Context the model saw') },
  { value: 'usage', label: t('Usage') },
];

function modelUse(calls: ModelEvent[]): Record<string, ReactNode> {
  const total = (read: (call: ModelEvent) => number): number => calls.reduce((sum, call) => sum + read(call), 0);
  const part = (name: keyof Usage): string => tokens(total((call) => call.usage?.[name] ?? 0));
  const isCounted = calls.every((call) => call.usage);
  const waitedMs = total((call) => call.waitedMs);
  return {
    [t('Model')]: [...new Set(calls.map((call) => call.model))].join(', '),
    [t('Model calls')]: calls.length > 1 && calls.length,
    [t('Tokens')]: isCounted
      ? t('{{input}} in, {{output}} out', { input: part('input'), output: part('output') })
      : t('unknown'),
    [t('Cache')]:
      isCounted && t('{{read}} read, {{written}} written', { read: part('cacheRead'), written: part('cacheWrite') }),
    [t('Cost')]: dollars(calls.some((call) => call.costUsd === null) ? null : total((call) => call.costUsd ?? 0)),
    [t('Waited for rate limits')]: waitedMs > 0 && duration(waitedMs),
  };
}

/** A subagent's usage is that of the model calls inside it. */
function usageOf(step: Step, steps: Step[]): Record<string, ReactNode> {
  const { event } = step;
  const calls = [step, ...stepsInside(steps, step)].flatMap((inner) =>
    inner.event.kind === 'model' ? inner.event : [],
  );
  return {
    [t('Began after')]: duration(event.start),
    [t('Took')]: duration(event.end - event.start),
    ...(event.kind === 'tool' && {
      [t('Tool')]: event.name,
      [t('Kind')]: event.isAction ? t('Action') : t('Read-only'),
      [t('Answer')]: SOURCES[event.source],
    }),
    ...(calls.length > 0 && modelUse(calls)),
    [t('Stop reason')]: event.kind === 'model' && event.stopReason,
  };
}

interface StepDetailProps {
  /** Names the run, where there are two. */
  letter: string | undefined;
  step: Step;
  steps: Step[];
  events: TraceEvent[];
  /** The step that the other run took in its place. */
  partner: Step | undefined;
  tab: string;
  onTab: (tab: string) => void;
  onPick: (step: Step) => void;
}

function Body({ step, steps, events, partner, tab, onPick }: StepDetailProps): ReactNode {
  const { event } = step;
  const twin = event.kind === 'tool' && partner?.event.kind === 'tool' ? partner : undefined;
  if (tab === 'usage') return <Facts facts={usageOf(step, steps)} />;
  if (tab === 'context') return <ContextView event={event} events={events} />;
  if (tab === 'result' && event.kind === 'agent')
    return <HandoffView step={step} event={event} steps={steps} onPick={onPick} />;
  const textOf = (shown: Step): string => (tab === 'input' ? inputOf(shown, steps) : resultOf(shown.event));
  const [text, beside] = [textOf(step), twin && textOf(twin)];
  return (
    <>
      {twin && (
        <small>{text === beside ? t('The same in the other run.') : t('Marked lines are not in the other run.')}</small>
      )}
      <TextView text={text} beside={beside} />
    </>
  );
}

export function StepDetail(props: StepDetailProps): ReactNode {
  const { letter, step, tab, onTab } = props;
  const owner = ownerOf(step);
  const tabs =
    step.event.kind === 'agent' ? DETAIL_TABS.with(0, { value: 'result', label: t('Handoff') }) : DETAIL_TABS;
  return (
    <section className="trace-panel" aria-label={t('Step detail')}>
      <header className="bar trace-panel-title">
        {letter && <Badge>{letter}</Badge>}
        <h3>{t('Step {{number}}', { number: step.number })}</h3>
        <code className="clip">{describeStep(step).name}</code>
        <span className="secondary clip push">
          {owner ? describeStep(owner).name : t('Main loop')} · {duration(step.event.end - step.event.start)}
        </span>
      </header>
      <div className="bar trace-panel-tabs">
        <Segments look="tabs" label={t('Detail')} options={tabs} value={tab} onChange={onTab} />
      </div>
      <div key={`${letter} ${step.number} ${tab}`} className="scroll trace-panel-body" tabIndex={0}>
        <Body {...props} />
      </div>
    </section>
  );
}
