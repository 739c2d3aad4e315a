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
