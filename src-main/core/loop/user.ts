import { namesTool } from '../evals/call-matching';
import type { Task } from '../evals/task';
import type { ApprovalEvent, QuestionEvent } from '../trace/events';

export type ApprovalRequest = Pick<ApprovalEvent, 'tool' | 'args' | 'text'>;

/** The other side of a conversation. The time that it takes is left out of the trace. */
export interface User {
  /** Null ends the conversation. */
  nextTurn(): Promise<string | null>;
  /** Null leaves the questions open, which ends the conversation. */
  answer(asked: Pick<QuestionEvent, 'questions' | 'text'>): Promise<string | null>;
  /** Asked one call at a time. An approved write is still answered from a fixture. */
  approve(request: ApprovalRequest): Promise<boolean>;
}

/** The user of a task. Its next turn answers a question, whether that came as a reply or through the tool. */
export function scriptedUser({ turns, declines = [] }: Pick<Task, 'turns' | 'declines'>): User {
  let taken = 0;
  const next = async (): Promise<string | null> => turns[taken++] ?? null;
  return { nextTurn: next, answer: next, approve: async ({ tool }) => !declines.some((name) => namesTool(name, tool)) };
}
