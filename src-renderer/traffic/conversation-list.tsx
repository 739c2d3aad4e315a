import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { ConversationRow } from '../../src-main/api/contract';
import { useQuery } from '../state/use-query';
import { Badge } from '../ui/badge';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { Empty, Pending } from '../ui/notes';
import { useSettled } from '../ui/use-settled';
import { showConversation, showTraffic, useTraffic } from './traffic-view';
import { chainName, compact, conversationCount, lasting, moment, tokensIn } from './wording';

const ROW_HEIGHT = 32;
/** Two pages are held, so that the rows in view never straddle the end of them. */
const PAGE = 100;

function Cells({ row: { title, startedAt, agents, errors, tokens, durationMs } }: { row: ConversationRow }): ReactNode {
  return (
    <>
      <span className="row">
        <span className={title ? 'clip' : 'clip muted'}>{title || t('No text recorded')}</span>
        {errors > 0 && (
          <Badge tone="worse">{t('{{count}} errors', { count: errors, defaultValue_one: '1 error' })}</Badge>
        )}
      </span>
      <span className="secondary clip" title={chainName(agents)}>
        {chainName(agents)}
      </span>
      <span className="secondary wide-only">{compact(tokensIn(tokens))}</span>
      <span className="secondary wide-only">{lasting(durationMs)}</span>
      <span className="secondary clip">{moment(startedAt)}</span>
    </>
  );
}

export function ConversationList(): ReactNode {
  const filter = useTraffic((traffic) => traffic.filter);
  const cursor = useTraffic((traffic) => traffic.cursor);
  const text = useSettled(filter.text);
  const scroller = useRef<HTMLDivElement>(null);
  const [offset, setOffset] = useState(0);
  const { data: page, problem } = useQuery('listConversations', [{ ...filter, text, offset, limit: 2 * PAGE }]);
  const total = page?.total ?? 0;
  // oxlint-disable-next-line react/incompatible-library -- it matters only to the React Compiler, which is not used.
  const list = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    onChange: ({ range }) => setOffset(Math.max(0, Math.floor(((range?.startIndex ?? 0) - 8) / PAGE)) * PAGE),
  });
  const hasRows = total > 0;

  useEffect(() => {
    if (hasRows) list.scrollToIndex(cursor);
  }, [list, cursor, filter, hasRows]);

  useEffect(() => {
    // Coming back from a conversation, the button that had the focus has gone.
    if (hasRows && document.activeElement === document.body) scroller.current?.focus();
  }, [hasRows]);

  if (!page) return <Pending problem={problem} />;
  if (!hasRows) {
    return (
      <Empty
        title={t('No conversation matches')}
        text={t('Search looks through what was said, each call’s input and the start of its result.')}
      >
        <Button onClick={() => showTraffic()}>{t('Clear the filters')}</Button>
      </Empty>
    );
  }

  const rowAt = (index: number): ConversationRow | undefined => page.conversations[index - page.offset];
  function open(index: number): void {
    const row = rowAt(index);
    useTraffic.setState({ cursor: index });
    if (row) showConversation(row.id);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 15, PageUp: -15, End: total, Home: -total }[event.key];
    if (step) useTraffic.setState({ cursor: Math.max(0, Math.min(total - 1, cursor + step)) });
    else if (event.key === 'Enter') open(cursor);
    else return;
    event.preventDefault();
  }
  const items = list.getVirtualItems();

  return (
    <>
      <div className="traffic-row traffic-head caption">
        <output>{conversationCount(total)}</output>
        <span>{t('Chain')}</span>
        <span className="wide-only">{t('Tokens in')}</span>
        <span className="wide-only">{t('Lasted')}</span>
        <span>{t('Started')}</span>
      </div>
      <div
        ref={scroller}
        className="scroll grow traffic-rows"
        role="listbox"
        tabIndex={0}
        aria-label={t('Conversations')}
        aria-activedescendant={items.some(({ index }) => index === cursor) ? `conversation-${cursor}` : undefined}
        onKeyDown={onKeyDown}
      >
        <div role="presentation" style={{ height: list.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const row = rowAt(index);
            return (
              <div
                key={index}
                id={`conversation-${index}`}
                className="traffic-row"
                role="option"
                aria-selected={index === cursor}
                aria-posinset={index + 1}
                aria-setsize={total}
                style={{ top: start }}
                onClick={() => open(index)}
              >
                {row ? <Cells row={row} /> : <span className="muted">{t('Loading…')}</span>}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
