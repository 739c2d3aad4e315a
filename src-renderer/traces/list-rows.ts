import type { ConversationQuery, ConversationRow, RunRow } from '../../src-main/api/contract';
import type { TraceFilter } from '../state/view';
import { t } from '../ui/i18n';

/** A run or a conversation, as the list of all traces shows it. */
export interface ListRow {
  key: string;
  id: number;
  /** Absent for a conversation. */
  run?: RunRow;
  title: string;
  at: string;
  errors: number;
  durationMs: number;
  costUsd: number | null;
  /** Its subagents and skills. */
  route: string[];
}

export interface Order {
  by: 'title' | 'at' | 'durationMs' | 'costUsd';
  isDescending: boolean;
}

function nameOf(node: string): string {
  return node.slice(node.indexOf(':') + 1);
}

export function runRows(runs: RunRow[], { source, outcome, variant, uses, taskId }: TraceFilter): ListRow[] {
  const hasOutcome = {
    pass: (run: RunRow) => run.passed === true,
    fail: (run: RunRow) => run.passed === false,
    error: (run: RunRow) => run.errors > 0,
  };
  return runs
    .filter(
      (run) =>
        source !== 'traffic' &&
        (!outcome || hasOutcome[outcome](run)) &&
        (!variant || run.variants.includes(variant)) &&
        (!taskId || run.taskId === taskId) &&
        (!uses || uses === 'main' || run.uses.some((node) => node === uses)),
    )
    .map((run) => ({
      key: `run ${run.id}`,
      id: run.id,
      run,
      title: run.taskId,
      at: run.at,
      errors: run.errors,
      durationMs: run.latencyMs,
      costUsd: run.costUsd,
      route: run.uses.filter((node) => !node.startsWith('server:')).map(nameOf),
    }));
}

/** Null where the filter asks for what only a run has. */
export function conversationQuery({
  text,
  source,
  outcome,
  variant,
  uses,
  taskId,
}: TraceFilter): ConversationQuery | null {
  if (source === 'runs' || variant || taskId || (outcome && outcome !== 'error') || uses?.startsWith('server:'))
    return null;
  const named = (kind: string): string | undefined => (uses?.startsWith(`${kind}:`) ? nameOf(uses) : undefined);
  return {
    text: text?.trim() || undefined,
    agent: named('agent'),
    skill: named('skill'),
    hasError: outcome === 'error' || undefined,
  };
}

export function conversationRows(conversations: ConversationRow[]): ListRow[] {
  return conversations.map(({ id, title, startedAt, errors, durationMs, costUsd, agents, skills }) => ({
    key: `conversation ${id}`,
    id,
    title: title || t('Conversation {{id}}', { id }),
    at: startedAt,
    errors,
    durationMs,
    costUsd,
    route: [...agents, ...skills],
  }));
}

/** What is unknown comes last either way. */
export function inOrder(rows: ListRow[], { by, isDescending }: Order): ListRow[] {
  return rows.toSorted(({ [by]: left }, { [by]: right }) => {
    if (left === right) return 0;
    if (left === null || right === null) return left === null ? 1 : -1;
    return left < right === isDescending ? 1 : -1;
  });
}
