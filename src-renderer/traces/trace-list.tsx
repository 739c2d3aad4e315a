import './trace-list.css';
import { ArrowLeft, Pin, PinOff } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { useCommands } from '../state/commands';
import { useQuery } from '../state/use-query';
import { searchTraces, useView, type TraceFilter } from '../state/view';
import { Button, IconButton } from '../ui/controls';
import { t } from '../ui/i18n';
import { Keys } from '../ui/keys';
import { Empty, Pending } from '../ui/notes';
import { SearchField } from '../ui/search-field';
import { useSettled } from '../ui/use-settled';
import { ListFilters } from './list-filters';
import { conversationQuery, conversationRows, inOrder, runRows, type ListRow, type Order } from './list-rows';
import { ListTable } from './list-table';
import { NoTraces } from './no-traces';
import { OpenedTrace } from './opened-trace';

const MOST_CONVERSATIONS = 5000;
const PAGE = 20;

/** Coming back to the screen must not put the focus in a field, where the shortcuts are silent. */
const shownBefore = new WeakSet<TraceFilter>();

function leave(): void {
  useView.setState({ traceFilter: null });
}

function focusTable(): void {
  document.querySelector<HTMLElement>('.trace-table')?.focus();
}

/** Runs and traffic in one table. Any trace can be pinned, to open others beside it. */
export function TraceList({ filter }: { filter: TraceFilter }): ReactNode {
  useEffect(() => void shownBefore.add(filter), [filter]);
  const isFiltered = Object.values(filter).some(Boolean);
  const text = useSettled(filter.text ?? '');
  const query = conversationQuery({ ...filter, text });
  const runs = useQuery('listRuns', [text]);
  const traffic = useQuery('listConversations', query && [{ ...query, limit: MOST_CONVERSATIONS }]);
  const [order, setOrder] = useState<Order>({ by: 'at', isDescending: true });
  const [currentKey, setCurrentKey] = useState<string>();
  const [opened, setOpened] = useState<ListRow>();
  const [pinned, setPinned] = useState<ListRow>();

  const rows = useMemo(
    () =>
      inOrder(
        [...runRows(runs.data?.runs ?? [], filter), ...conversationRows(traffic.data?.conversations ?? [])],
        order,
      ),
    [runs.data, traffic.data, filter, order],
  );
  const choices = useMemo(() => {
    const inTraffic = (traffic.data?.conversations ?? []).flatMap(({ agents, skills }) => [
      ...agents.map((name) => `agent:${name}`),
      ...skills.map((name) => `skill:${name}`),
    ]);
    const all = runs.data?.runs ?? [];
    return {
      taskIds: [...new Set(all.map((run) => run.taskId))],
      nodes: [...new Set([...all.flatMap((run) => run.uses), ...inTraffic])],
    };
  }, [runs.data, traffic.data]);
  const current = Math.max(
    0,
    rows.findIndex((row) => row.key === currentKey),
  );
  const row = rows[current];
  const rowAt = (offset: number): ListRow | undefined => rows[Math.max(0, Math.min(rows.length - 1, current + offset))];
  const move = (offset: number) => () => setCurrentKey(rowAt(offset)?.key);
  const isPinned = row !== undefined && row.key === pinned?.key;
  const togglePin = (): void => setPinned(isPinned ? undefined : row);
  const pinWords = isPinned ? t('Unpin') : t('Pin to compare');

  function open(next: ListRow | undefined): void {
    setCurrentKey(next?.key);
    setOpened(next);
  }

  const group = t('All traces');
  const inList = { group, only: 'keys', disabled: opened !== undefined } as const;
  useCommands([
    { ...inList, id: 'list.down', title: t('Next trace'), keys: ['arrowdown', 'j'], run: move(1) },
    { ...inList, id: 'list.up', title: t('Previous trace'), keys: ['arrowup', 'k'], run: move(-1) },
    { ...inList, id: 'list.page-down', title: '', keys: 'pagedown', run: move(PAGE) },
    { ...inList, id: 'list.page-up', title: '', keys: 'pageup', run: move(-PAGE) },
    { ...inList, id: 'list.first', title: '', keys: 'home', run: move(-Infinity) },
    { ...inList, id: 'list.last', title: '', keys: 'end', run: move(Infinity) },
    { ...inList, id: 'list.open', title: t('Open the trace'), keys: 'enter', run: () => open(row) },
    { ...inList, id: 'list.pin', title: pinWords, keys: 'p', run: togglePin },
    { ...inList, id: 'list.leave', title: t('Back to the task’s runs'), keys: 'escape', run: leave },
  ]);

  if (opened)
    return (
      <OpenedTrace
        key={opened.key}
        row={opened}
        pinned={pinned?.key === opened.key ? undefined : pinned}
        find={text}
        onBack={() => setOpened(undefined)}
        onNeighbour={(offset) => open(rowAt(offset))}
      />
    );

  const problem = runs.problem ?? traffic.problem;
  const unlisted =
    (runs.data ? runs.data.total - runs.data.runs.length : 0) +
    (traffic.data ? traffic.data.total - traffic.data.conversations.length : 0);
  const isSearching = !runs.isCurrent || (query !== null && !traffic.isCurrent);

  function body(): ReactNode {
    if (problem || (isSearching && rows.length === 0)) return <Pending problem={problem} />;
    if (rows.length === 0 && !isFiltered) return <NoTraces />;
    if (rows.length === 0)
      return (
        <Empty title={t('No trace matches')} text={t('Try fewer words, or fewer filters.')}>
          <Button onClick={() => searchTraces()}>{t('Show all traces')}</Button>
        </Empty>
      );
    const actions = [
      { label: t('Open the trace'), keys: 'enter', onSelect: () => open(row) },
      { label: pinWords, keys: 'p', onSelect: togglePin },
    ];
    return (
      <ListTable
        rows={rows}
        current={current}
        pinned={pinned}
        order={order}
        actions={actions}
        onOrder={setOrder}
        onCurrent={({ key }) => setCurrentKey(key)}
        onOpen={open}
      />
    );
  }

  return (
    <div className="traces trace-list">
      <header className="bar">
        <IconButton icon={ArrowLeft} label={t('Back to the task’s runs')} onClick={leave} />
        <h2>{t('All traces')}</h2>
        <SearchField
          command={{ id: 'list.search', group, keys: ['/', 'mod+f'] }}
          autoFocus={!isFiltered && !shownBefore.has(filter)}
          label={t('Search runs and traffic')}
          value={filter.text ?? ''}
          onChange={(typed) => searchTraces({ ...filter, text: typed })}
          onEnter={focusTable}
          onDown={focusTable}
        />
        <output className="secondary clip grow">
          {isSearching
            ? t('Searching…')
            : t('{{count}} traces', { count: rows.length, defaultValue_one: '{{count}} trace' })}
          {unlisted > 0 && ` · ${t('Search to reach {{unlisted}} older traces', { unlisted })}`}
        </output>
        {pinned ? (
          <Button look="accent" icon={PinOff} className="trace-task" onClick={() => setPinned(undefined)}>
            <span className="clip">{t('Traces open beside {{title}}', { title: pinned.title })}</span>
          </Button>
        ) : (
          <Button icon={Pin} disabled={!row} onClick={togglePin}>
            {t('Pin to compare')} <Keys keys="p" />
          </Button>
        )}
      </header>
      <ListFilters filter={filter} {...choices} />
      {body()}
    </div>
  );
}
