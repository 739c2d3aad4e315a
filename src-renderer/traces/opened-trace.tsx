import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../src-main/api/contract';
import { useCommands } from '../state/commands';
import { useQuery } from '../state/use-query';
import { openTrace, selectStep } from '../state/view';
import { Badge } from '../ui/badge';
import { Button } from '../ui/controls';
import { age, dollars, duration, modelLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { Keys } from '../ui/keys';
import { Pending } from '../ui/notes';
import { LETTERS } from './align';
import type { ListRow } from './list-rows';
import { RowOutcome, useVariantTitle } from './list-table';
import { TracePair } from './trace-viewer';
import type { Shown } from './use-stepper';

function useShown(row: ListRow | undefined): { shown?: Shown; problem?: Problem } {
  const run = useQuery('getRun', row?.run ? [row.id] : null);
  const conversation = useQuery('getConversation', row && !row.run ? [row.id] : null);
  const problem = run.problem ?? conversation.problem;
  if (conversation.data) return { shown: { trace: conversation.data.trace, conversation: conversation.data.id } };
  // A run whose task has gone has no checks left, which is not the same as passing them.
  const isGraded = row?.run?.passed !== null;
  return { problem, shown: run.data && (isGraded ? run.data : { ...run.data, passed: undefined, checks: undefined }) };
}

function Heading({ row, letter }: { row: ListRow; letter: string | undefined }): ReactNode {
  const { run, title, durationMs, costUsd, at } = row;
  const figures = [
    useVariantTitle(row),
    duration(durationMs),
    costUsd !== null && dollars(costUsd),
    run && modelLabel(run.source),
    age(at),
  ];
  return (
    <header className="bar">
      {letter && <Badge>{letter}</Badge>}
      <h3 className="clip">{title}</h3>
      <RowOutcome row={row} />
      <span className="secondary clip push">{figures.filter(Boolean).join(' · ')}</span>
    </header>
  );
}

interface OpenedTraceProps {
  row: ListRow;
  /** The trace to show beside it. */
  pinned: ListRow | undefined;
  find: string;
  onBack: () => void;
  onNeighbour: (offset: number) => void;
}

/** A trace that was chosen from the list of all. */
export function OpenedTrace({ row, pinned, find, onBack, onNeighbour }: OpenedTraceProps): ReactNode {
  const [before, after] = [useShown(pinned), useShown(row)];
  const { run } = row;
  const group = t('Trace');
  useCommands([
    { id: 'trace.list', group, title: t('Back to all traces'), keys: ['escape', '/'], run: onBack },
    { id: 'trace.next-trace', group, title: t('Next trace'), keys: 'n', run: () => onNeighbour(1) },
    { id: 'trace.earlier-trace', group, title: t('Previous trace'), keys: 'shift+n', run: () => onNeighbour(-1) },
  ]);

  function compare(): void {
    selectStep(run!.variants[0]!);
    openTrace({ taskId: run!.taskId, after: run!.id });
  }

  return (
    <div className="traces">
      <header className="bar">
        <Button icon={ArrowLeft} onClick={onBack}>
          {t('All traces')} <Keys keys="escape" />
        </Button>
        <span className="push" />
        {run && !run.isStale && <Button onClick={compare}>{t('Show with its task’s other runs')}</Button>}
        <Button onClick={() => onNeighbour(1)}>
          {t('Next trace')} <Keys keys="n" />
        </Button>
      </header>
      {after.shown && (before.shown || !pinned) ? (
        <TracePair
          before={before.shown}
          after={after.shown}
          opening={{ find }}
          heading={(side) => <Heading row={side === 'after' ? row : pinned!} letter={pinned && LETTERS[side]} />}
        />
      ) : (
        <Pending problem={after.problem ?? before.problem} />
      )}
    </div>
  );
}
