// The hard limits. They run on every call, whatever the prompt says. Edit them, then restart the server.
import type { Call } from './types.ts';

export const limits = { timeoutMs: 20_000, resultBytes: 40_000 };

/** What each user may do. `*` stands for everyone who is not listed. */
const access = new Map<string, 'none' | 'read' | 'write'>([['*', 'write']]);

/** Returns why this user may not make the call, or null. */
export async function checkPermission(call: Call): Promise<string | null> {
  const level = access.get(call.user) ?? access.get('*') ?? 'none';
  if (level === 'write' || (level === 'read' && !call.isWrite)) return null;
  return `${call.user} may not use ${call.tool}. Do not retry: tell the user to ask for access.`;
}

/**
 * Returns why a write must not happen now, or null. `_current` is the resource as it was just read,
 * parsed where it is JSON, and undefined where the operation has no `readFirst`. For example:
 *
 *   if (_call.operation === 'post_orders_cancel' && (_current as { status: string }).status === 'shipped') {
 *     return 'The order has shipped. Offer a return instead.';
 *   }
 */
export async function checkPrecondition(_call: Call, _current: unknown): Promise<string | null> {
  return null;
}
