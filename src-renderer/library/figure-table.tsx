import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';

const ROW_HEIGHT = 32;

export interface Column<Row> {
  title: string;
  hint?: string;
  /** Pixels. The column without one takes the rest. */
  width?: number;
  isNumber?: boolean;
  /** Null is unknown, and sorts last. */
  value: (row: Row) => string | number | null;
  cell: (row: Row) => ReactNode;
}

interface FigureTableProps<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  keyOf: (row: Row) => string;
}

function sorted<Row>(rows: Row[], { value }: Column<Row>, direction: number): Row[] {
  return rows.toSorted((first, second) => {
    const [left, right] = [value(first), value(second)];
    if (left === null || right === null) return Number(left === null) - Number(right === null);
    return direction * (left < right ? -1 : Number(left > right));
  });
}

/** A sortable table that draws only the rows in view. */
export function FigureTable<Row>({ label, rows, columns, keyOf }: FigureTableProps<Row>): ReactNode {
  const [order, setOrder] = useState({ column: 0, direction: 1 });
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- it matters only to the React Compiler, which is not used.
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  const inView = virtual.getVirtualItems();
  const ordered = sorted(rows, columns[order.column]!, order.direction);
  const Arrow = order.direction > 0 ? ArrowUp : ArrowDown;
  const sortBy = (column: number): void =>
    setOrder({ column, direction: column === order.column ? -order.direction : columns[column]?.isNumber ? -1 : 1 });

  return (
    <div ref={scroller} className="scroll">
      <table className="library-table" aria-label={label} aria-rowcount={rows.length + 1}>
        <thead>
          <tr>
            {columns.map(({ title, hint, width, isNumber }, index) => (
              <th
                key={title}
                style={{ width }}
                data-number={isNumber}
                aria-sort={index !== order.column ? undefined : order.direction > 0 ? 'ascending' : 'descending'}
              >
                <button type="button" title={hint} onClick={() => sortBy(index)}>
                  {title}
                  {index === order.column && <Arrow />}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: inView[0]?.start ?? 0 }} />
          {inView.map(({ index }) => (
            <tr key={keyOf(ordered[index]!)} aria-rowindex={index + 2} style={{ height: ROW_HEIGHT }}>
              {columns.map(({ title, isNumber, value, cell }) => (
                <td key={title} className={value(ordered[index]!) === null ? 'muted' : ''} data-number={isNumber}>
                  {cell(ordered[index]!)}
                </td>
              ))}
            </tr>
          ))}
          <tr aria-hidden style={{ height: virtual.getTotalSize() - (inView.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
}
