import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactNode } from 'react';
import type { NodeRuns, NodeView } from '../../src-main/api/contract';
import { showRuns } from '../canvas/canvas-state';
import type { Measure } from '../canvas/measures';
import { openTrace, selectStep } from '../state/view';
import { useQuery } from '../state/use-query';
import { OutcomeBadge } from '../ui/badge';
import { Segments } from '../ui/controls';
import { age, dollars, duration } from '../ui/format';
import { t } from '../ui/i18n';
import { Pending } from '../ui/notes';

type Run = NodeRuns['runs'][number];

const ROW_HEIGHT = 28;
const ORDERS: Record<Measure, { label: string; weight: (run: Run) => number }> = {
  passRate: { label: t('Failures first'), weight: ({ passed }) => Number(!passed) },
  latencyMs: { label: t('Slowest first'), weight: ({ latencyMs }) => latencyMs },
  costUsd: { label: t('Dearest first'), weight: ({ costUsd }) => costUsd ?? 0 },
};

function RunRows({ variant, runs }: NodeRuns): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- it matters only to the React Compiler, which is not used.
  const rows = useVirtualizer({
    count: runs.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  });
  function open({ id, taskId }: Run): void {
    selectStep(variant);
    openTrace({ taskId, after: id });
  }
  return (
    <div ref={scroller} className="node-runs scroll">
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const run = runs[index]!;
          return (
            <button
              key={run.id}
              type="button"
              className="row"
              title={age(run.at)}
              style={{ top: start, height: ROW_HEIGHT }}
              onClick={() => open(run)}
            >
              <OutcomeBadge outcome={run.passed ? 'pass' : 'fail'} />
              <span className="clip grow">{run.taskId}</span>
              <small>{duration(run.latencyMs)}</small>
              <small>{dollars(run.costUsd)}</small>
            </button>
          );
        })}
      </div>
    </div>
  );
}

interface RunsProps {
  variant: string;
  node: NodeView;
  measure: Measure;
  side: 'before' | 'after';
}

/** The runs behind one of a node's figures. Each opens its trace. */
export function RunsBehind({ variant, node, measure, side }: RunsProps): ReactNode {
  const { data, problem, isCurrent } = useQuery('getNodeRuns', [variant, node.tracedAs ?? node.id]);
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    section.current?.scrollIntoView({ block: 'nearest' });
  }, [isCurrent, measure, side]);
  if (!data || !isCurrent) return <Pending problem={problem} />;

  const shown = data[side] ?? data.after;
  const { label, weight } = ORDERS[measure];
  const sides = [
    { value: 'before' as const, label: t('Earlier ({{count}})', { count: data.before?.runs.length }) },
    { value: 'after' as const, label: t('This variant ({{count}})', { count: data.after.runs.length }) },
  ];
  return (
    <section ref={section} className="stack" aria-label={t('Runs behind the figure')}>
      <div className="row wrap">
        {data.before && (
          <Segments
            label={t('Runs of')}
            options={sides}
            value={side}
            onChange={(chosen) => showRuns(node.id, measure, chosen)}
          />
        )}
        <small className="push">{label}</small>
      </div>
      <RunRows
        key={`${side} ${measure}`}
        variant={shown.variant}
        runs={shown.runs.toSorted((left, right) => weight(right) - weight(left))}
      />
    </section>
  );
}
