import type Anthropic from '@anthropic-ai/sdk';
import { answersAsTool, toReport } from './as-tool';
import { readConversation } from './conversation';
import { decide } from './decide';
import { digest } from './draw';
import { textBlock, toMessage } from './message';

/** The demo model's reply to one request about the sample. It depends on the request and the seed alone. */
export function scriptedReply(request: Anthropic.MessageCreateParams, seed: number): Anthropic.Message {
  const conversation = readConversation(request);
  const decision = decide(conversation, seed);
  if ('answer' in decision) {
    const text = answersAsTool(conversation) ? toReport(decision.answer, conversation) : decision.answer;
    return toMessage(request, [textBlock(text)]);
  }
  // Ids leave the seed out, so that runs which choose alike go on to send identical requests.
  const stem = digest([request.system, request.messages]);
  return toMessage(
    request,
    decision.calls.map(({ tool, input }, index) => ({
      type: 'tool_use',
      id: `toolu_${stem}${index}`,
      name: conversation.tools.get(tool) ?? tool,
      input,
      caller: { type: 'direct' },
    })),
  );
}
