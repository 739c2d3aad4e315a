import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp, MessagesSquare, Pin } from 'lucide-react';
import { memo, useEffect, useId, useRef, type ReactNode } from 'react';
import { useProject } from '../state/workspace';
import { Badge, OutcomeBadge } from '../ui/badge';
import { age, dollars, duration, modelLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { ContextMenu, type MenuItem } from '../ui/menu';
import type { ListRow, Order } from './list-rows';

const ROW_HEIGHT = 28;
const COLUMNS: { label: string; by?: Order['by']; className?: string }[] = [
  { label: t('Outcome') },
  { label: t('Task or first words'), by: 'title' },
  { label: t('Variant') },
  { label: t('Route') },
  { label: t('Model'), className: 'wide-only' },
  { label: t('Took'), by: 'durationMs', className: 'figure' },
  { label: t('Cost'), by: 'costUsd', className: 'figure' },
  { label: t('When'), by: 'at', className: 'figure' },
];

export function RowOutcome({ row: { run } }: { row: ListRow }): ReactNode {
  if (!run) return <Badge icon={MessagesSquare}>{t('Traffic')}</Badge>;
  return run.passed === null ? (
    <Badge>{t('Not graded')}</Badge>
  ) : (
    <OutcomeBadge outcome={run.passed ? 'pass' : 'fail'} />
  );
}

export function useVariantTitle({ run }: ListRow): string {
  const { steps } = useProject();
  const [id = ''] = run?.variants ?? [];
  return steps.find((step) => step.id === id)?.title ?? id;
}

const Cells = memo(function Cells({ row, isPinned }: { row: ListRow; isPinned: boolean }): ReactNode {
  const { run, title, errors, route, durationMs, costUsd, at } = row;
  return (
    <>
      <span role="gridcell">
        <RowOutcome row={row} />
      </span>
      <span role="gridcell" className="row">
        {isPinned && <Pin role="img" aria-label={t('Pinned')} />}
        <span className="clip">{title}</span>
        {errors > 0 && (
          <small className="worse">
            {t('{{count}} errors', { count: errors, defaultValue_one: '{{count}} error' })}
          </small>
        )}
      </span>
      <span role="gridcell" className="clip muted">
        {run?.isStale && `${t('Stale')} · `}
        {useVariantTitle(row)}
      </span>
      <span role="gridcell" className="clip muted">
        {route.join(' → ')}
      </span>
      <span role="gridcell" className="clip muted wide-only">
        {run && modelLabel(run.source)}
      </span>
      <span role="gridcell" className="figure">
        {duration(durationMs)}
      </span>
      <span role="gridcell" className="figure">
        {dollars(costUsd)}
      </span>
      <span role="gridcell" className="figure muted" title={at}>
        {age(at)}
      </span>
    </>
  );
});

interface ListTableProps {
  rows: ListRow[];
  current: number;
  pinned: ListRow | undefined;
  order: Order;
  actions: MenuItem[];
  onOrder: (order: Order) => void;
  onCurrent: (row: ListRow) => void;
  onOpen: (row: ListRow) => void;
}

export function ListTable({
  rows,
  current,
  pinned,
  order,
  actions,
  onOrder,
  onCurrent,
  onOpen,
}: ListTableProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const currentId = useId();
  // oxlint-disable-next-line react/incompatible-library -- it matters only to the React Compiler, which is not used.
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 6,
  });
  useEffect(() => list.scrollToIndex(current), [list, current]);
  const Arrow = order.isDescending ? ArrowDown : ArrowUp;

  return (
    <ContextMenu items={actions}>
      <div
        ref={scroller}
        role="grid"
        tabIndex={0}
        className="scroll trace-table"
        aria-label={t('All traces')}
        aria-rowcount={rows.length + 1}
        aria-activedescendant={list.getVirtualIndexes().includes(current) ? currentId : undefined}
      >
        <div style={{ height: list.getTotalSize() }}>
          <div role="row" aria-rowindex={1} className="trace-table-head caption">
            {COLUMNS.map(({ label, by, className }) => (
              <span
                key={label}
                role="columnheader"
                className={className}
                aria-sort={by !== order.by ? undefined : order.isDescending ? 'descending' : 'ascending'}
              >
                {by ? (
                  <button
                    type="button"
                    onClick={() =>
                      onOrder({ by, isDescending: by === order.by ? !order.isDescending : by !== 'title' })
                    }
                  >
                    {label} {by === order.by && <Arrow />}
                  </button>
                ) : (
                  label
                )}
              </span>
            ))}
          </div>
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index]!;
            return (
              <div
                key={row.key}
                role="row"
                id={index === current ? currentId : undefined}
                aria-rowindex={index + 2}
                aria-selected={index === current}
                style={{ top: start }}
                onContextMenu={() => onCurrent(row)}
                onClick={() => onOpen(row)}
              >
                <Cells row={row} isPinned={row.key === pinned?.key} />
              </div>
            );
          })}
        </div>
      </div>
    </ContextMenu>
  );
}
