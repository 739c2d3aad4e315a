import { inputRequired, type InputRequiredResult, inputResponse } from '@modelcontextprotocol/server';
import { setting } from './request.ts';
import { type Call, type Operation, Refusal } from './types.ts';

export interface Approver {
  /** The operator's setting: `ask`, `allow` or `deny`. */
  variable: string;
  canAsk: boolean;
  /** Filled by the client from the person's answer. No tool input reaches it. */
  responses: Record<string, unknown> | undefined;
}

/** Null when the write is approved, or else the question after which the call runs again. */
export function approve(call: Call, operation: Operation, approver: Approver): InputRequiredResult | null {
  const { variable, canAsk, responses } = approver;
  const mode = setting(variable) ?? 'ask';
  if (mode === 'allow') return null;
  if (mode !== 'ask') throw new Refusal(`Writes are switched off by ${variable}. Nothing was changed. Tell the user.`);
  if (!canAsk) {
    throw new Refusal(
      `This write needs approval, and this client cannot ask for it. Nothing was changed. Tell the user that the operator can set ${variable}=allow.`,
    );
  }
  const answer = inputResponse(responses, 'approval');
  if (answer.kind === 'elicit') {
    if (answer.action === 'accept' && answer.content?.approve === true) return null;
    throw new Refusal('The user did not approve this. Nothing was changed. Ask what they want instead.');
  }
  const approval = inputRequired.elicit({
    message: `Allow ${operation.method} ${operation.path} with ${JSON.stringify(call.inputs)}?`,
    requestedSchema: {
      type: 'object',
      properties: { approve: { type: 'boolean', title: 'Make this change' } },
      required: ['approve'],
    },
  });
  return inputRequired({ inputRequests: { approval } });
}
