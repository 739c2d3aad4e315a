import './traces.css';
import './trace-panels.css';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { Group, Panel, Separator, type Layout } from 'react-resizable-panels';
import type { Trace } from '../../src-main/core/trace/events';
import { lightNodes } from '../canvas/lit-nodes';
import { useCommands } from '../state/commands';
import { recall, remember } from '../state/memory';
import { Badge } from '../ui/badge';
import { t } from '../ui/i18n';
import { Empty } from '../ui/notes';
import { LETTERS, type Side } from './align';
import { guardActions } from './guard-actions';
import { CheckSummary, RunDetail } from './run-detail';
import { StepBar } from './step-bar';
import { DETAIL_TABS, StepDetail } from './step-detail';
import { findSteps, resultOf } from './step-words';
import { nodesOf } from './steps';
import { copy } from './text-view';
import { Timeline } from './timeline';
import { useStepper, type Cursor, type Opening, type Shown, type Stepper } from './use-stepper';

const SPLIT_MEMORY = 'trace split';

interface TracePairProps {
  before?: Shown;
  after: Shown;
  opening?: Opening;
  heading?: (side: Side) => ReactNode;
}

/** The canvas keeps the chosen step's nodes lit, for when the user goes there. */
function useCanvasFollowing({ step }: Cursor): void {
  useEffect(() => lightNodes(nodesOf(step)), [step]);
}

function Panes({
  before,
  after,
  opening,
  heading,
  stepper,
  cursor,
}: TracePairProps & { stepper: Stepper; cursor: Cursor }): ReactNode {
  const { sides, steps } = stepper;
  const runs = { before: before ?? after, after };
  const [tab, setTab] = useState('result');
  const [split] = useState(() => recall<Layout>(SPLIT_MEMORY));
  const [text, setText] = useState(opening?.find ?? '');
  const { matches, found } = useMemo(() => {
    const all = (['before', 'after'] as const).flatMap((side) =>
      findSteps(steps[side], text).map((step) => ({ side, step })),
    );
    return { matches: all, found: new Set(all.map(({ step }) => step)) };
  }, [steps, text]);
  // Hovering previews a step, until the pointer leaves or another step is chosen.
  const [preview, setPreview] = useState<Cursor & { over: Cursor['step'] }>();
  const detailed = preview?.over === cursor.step ? preview : cursor;
  const letterOf = (side: Side): string | undefined => before && LETTERS[side];

  useCanvasFollowing(cursor);
  useCommands(
    DETAIL_TABS.map(({ value, label }, index) => ({
      id: `trace.tab.${value}`,
      group: t('Trace'),
      title: label,
      keys: String(index + 1),
      run: () => setTab(value),
    })),
  );
  const guards = guardActions(runs[cursor.side], cursor.step, steps[cursor.side]);
  const actions = [...guards, { label: t('Copy the result'), onSelect: () => copy(resultOf(cursor.step.event)) }];

  return (
    <div className="traces">
      <StepBar stepper={stepper} cursor={cursor} guards={guards} find={{ text, onChange: setText, matches }} />
      {heading && (
        <div className="trace-sides">
          {sides.map((side) => (
            <div key={side}>{heading(side)}</div>
          ))}
        </div>
      )}
      <Group
        className="trace-split"
        orientation="vertical"
        defaultLayout={split}
        onLayoutChanged={(layout) => remember(SPLIT_MEMORY, layout)}
      >
        <Panel id="trace-steps" className="trace-steps" defaultSize="58%" minSize="20%">
          <Timeline
            stepper={stepper}
            cursor={cursor}
            found={found}
            actions={actions}
            onPreview={(next) => next?.step !== preview?.step && setPreview(next && { ...next, over: cursor.step })}
          />
          {sides.some((side) => runs[side].checks) && (
            <div className="trace-sides">
              {sides.map((side) => (
                <CheckSummary key={side} checks={runs[side].checks} />
              ))}
            </div>
          )}
        </Panel>
        <Separator className="trace-separator" aria-label={t('Height of the details')} />
        <Panel id="trace-details" className="trace-sides trace-details" minSize="20%">
          <StepDetail
            letter={letterOf(detailed.side)}
            step={detailed.step}
            steps={steps[detailed.side]}
            events={runs[detailed.side].trace.events}
            partner={stepper.partnerOf(detailed)}
            tab={tab}
            onTab={setTab}
            onPick={(step) => stepper.pick({ side: detailed.side, step })}
          />
          <RunDetail
            title={before && <Badge>{LETTERS[cursor.side]}</Badge>}
            run={runs[cursor.side]}
            stepper={stepper}
            cursor={cursor}
          />
        </Panel>
      </Group>
    </div>
  );
}

/** Steps through one trace, with another beside it on the same time scale. It fills a flex column. */
export function TracePair(props: TracePairProps): ReactNode {
  const stepper = useStepper(props.before, props.after, props.opening ?? {});
  if (stepper.cursor) return <Panes {...props} stepper={stepper} cursor={stepper.cursor} />;
  return props.opening?.live ? null : (
    <Empty title={t('This trace is empty')} text={t('It recorded no events. Choose another.')} />
  );
}

interface TraceViewerProps extends Pick<Opening, 'live' | 'find'> {
  trace: Trace;
  /** The id of the event to open at. */
  initialEvent?: number;
  /** The variant whose graph follows the step. The baseline, unless one is named. */
  variant?: string;
  /** Its id among the traffic, from which a guard task gets its fixtures. */
  conversation?: number;
}

export function TraceViewer({ trace, variant, conversation, initialEvent, live, find }: TraceViewerProps): ReactNode {
  return <TracePair after={{ trace, variant, conversation }} opening={{ event: initialEvent, live, find }} />;
}
