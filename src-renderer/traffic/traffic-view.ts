import { create } from 'zustand';
import type { ConversationQuery, ImportOutcome, Problem } from '../../src-main/api/contract';
import { showScreen } from '../state/view';
import { useWorkspace } from '../state/workspace';

export type Filter = Omit<ConversationQuery, 'offset' | 'limit'>;

interface TrafficScreenState {
  filter: Filter;
  /** The list's current row. */
  cursor: number;
  conversation: number | null;
  dialog: 'cover' | 'replay' | 'prune' | null;
  /** How the last import ended. */
  outcome: ImportOutcome | null;
  problem: Problem | null;
  isOfferDeclined: boolean;
}

export const useTraffic = create<TrafficScreenState>(() => ({
  filter: {},
  cursor: 0,
  conversation: null,
  dialog: null,
  outcome: null,
  problem: null,
  isOfferDeclined: false,
}));

useWorkspace.subscribe(({ project }, earlier) => {
  if (project?.dir !== earlier.project?.dir) useTraffic.setState(useTraffic.getInitialState());
});

export function showTraffic(filter: Filter = {}): void {
  useTraffic.setState({ filter, cursor: 0, conversation: null });
  showScreen('traffic');
}

export function changeFilter(change: Filter): void {
  showTraffic({ ...useTraffic.getState().filter, ...change });
}

export function showConversation(conversation: number | null): void {
  useTraffic.setState({ conversation });
  showScreen('traffic');
}

export function showTrafficDialog(dialog: TrafficScreenState['dialog']): void {
  useTraffic.setState({ dialog });
  showScreen('traffic');
}
