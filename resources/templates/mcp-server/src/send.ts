import { limits } from './policy.ts';
import { buildRequest, hideSettings } from './request.ts';
import { type Inputs, type Operation, Refusal } from './types.ts';

export function isWrite({ method }: Operation): boolean {
  return !['GET', 'HEAD', 'OPTIONS'].includes(method);
}

async function readBounded(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = response.body?.getReader();
  while (reader && size <= limits.resultBytes) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    size += value.length;
  }
  await reader?.cancel();
  const text = Buffer.concat(chunks).subarray(0, limits.resultBytes).toString();
  return size > limits.resultBytes ? `${text}\n[Cut at ${limits.resultBytes} bytes. Ask for less.]` : text;
}

function adviceOn(status: number, ifUnsure: string): string {
  if (status < 400) return 'Redirects are not followed. Ask the user to check the base URL.';
  if (status === 401 || status === 403) return 'The credentials were not accepted for this. Tell the user.';
  if (status === 404) return 'Nothing has that id. Check it, or ask the user.';
  if (status === 429) return 'There were too many calls. Wait before trying again.';
  return status < 500 ? 'Correct the inputs as the answer says.' : ifUnsure;
}

/** The body of a successful answer. Anything else is a refusal. */
export async function send(operation: Operation, inputs: Inputs, cancelled: AbortSignal): Promise<string> {
  const request = buildRequest(operation, inputs);
  const ifUnsure = isWrite(operation)
    ? 'The change may have been made: look before trying again.'
    : 'Try once more, then tell the user.';
  const timeout = AbortSignal.timeout(limits.timeoutMs);
  let response: Response;
  let text: string;
  try {
    response = await fetch(request, { signal: AbortSignal.any([cancelled, timeout]) });
    text = hideSettings(operation, request, await readBounded(response));
  } catch {
    const cause = timeout.aborted ? `did not answer within ${limits.timeoutMs} ms` : 'could not be reached';
    throw new Refusal(`The service at ${operation.base.variable} ${cause}. ${ifUnsure}`);
  }
  if (response.ok) return text || `Done (HTTP ${response.status}).`;
  throw new Refusal(`The service answered HTTP ${response.status}. ${adviceOn(response.status, ifUnsure)}\n${text}`);
}
