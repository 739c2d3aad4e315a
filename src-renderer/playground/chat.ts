import { create } from 'zustand';
import type { ChatOptions, ChatReply, ChatView } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { attempt } from '../state/view';
import { useWorkspace } from '../state/workspace';

/** It outlives the screen, so that a look at the canvas costs no half-written message. */
export const usePlayground = create(() => ({
  draft: '',
  /** The conversation that the user has put away. */
  dismissed: 0,
}));

export function setDraft(draft: string): void {
  usePlayground.setState({ draft });
}

/** The engine says which conversation the open project has, and its activity is the fresher view of that one. */
export function useChat(): ChatView | null {
  const { data: held } = useQuery('getChat', []);
  const live = useWorkspace(({ activities }) => activities.playground);
  const dismissed = usePlayground((playground) => playground.dismissed);
  const chat = live && (live.id === held?.id || live.state.kind !== 'ended') ? live : held;
  return chat && chat.id !== dismissed ? chat : null;
}

/** A message that the engine refuses goes back into the box. */
async function send(text: string, call: () => Promise<unknown>): Promise<void> {
  setDraft('');
  await attempt(() =>
    call().catch((error: unknown) => {
      setDraft(text);
      throw error;
    }),
  );
}

export function start(options: ChatOptions, message: string): void {
  void send(message, () => api.startChat(options, message));
}

export function reply(given: ChatReply): void {
  const call = (): Promise<unknown> => api.replyInChat(given);
  void (typeof given === 'string' ? send(given, call) : attempt(call));
}

export function cancel(): Promise<void> {
  return attempt(() => api.cancelChat());
}

export function putAway({ id }: ChatView): Promise<void> {
  usePlayground.setState({ dismissed: id });
  return cancel();
}
