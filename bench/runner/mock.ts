import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { textBlock, toMessage } from '../../src-main/engine/models/demo/message';
import { errorReply, messageReply } from '../../src-main/engine/models/demo/wire';

export const MODEL = 'claude-sonnet-5-6';

export interface Mock {
  url: string;
  calls: () => number;
  close: () => void;
}

/** Answers from bytes made beforehand, so that it takes as little of the machine as it can. */
export async function startMock(delayMs: number): Promise<Mock> {
  const request = { model: MODEL, max_tokens: 1024, messages: [{ role: 'user' as const, content: 'Greet' }] };
  const message = toMessage(request, [textBlock('Hello there')]);
  const replies = { streamed: messageReply(message, true), whole: messageReply(message) };
  const missing = errorReply(404, 'not_found_error', 'Not found');
  let calls = 0;
  const server = createServer((incoming, response) => {
    void text(incoming).then((sent) => {
      const isCall = incoming.url?.split('?')[0] === '/v1/messages';
      const { status, headers, body } = !isCall
        ? missing
        : replies[sent.includes('"stream":true') ? 'streamed' : 'whole'];
      const answer = (): unknown => response.writeHead(status, headers).end(body);
      if (isCall) calls++;
      if (isCall && delayMs > 0) setTimeout(answer, delayMs);
      else answer();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls: () => calls,
    close: () => server.close().closeAllConnections(),
  };
}
