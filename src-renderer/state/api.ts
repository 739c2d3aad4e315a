import { BRIDGE_NAME, type Bridge, type WindowApi } from '../../src-main/api/bridge';
import { problemError } from './problem';

export const bridge = Reflect.get(window, BRIDGE_NAME) as Bridge;

export async function call(method: string, args: unknown[]): Promise<unknown> {
  const reply = await bridge.call(method, args);
  if (reply.ok) return reply.value;
  throw problemError(reply.problem);
}

export const api = new Proxy({} as WindowApi, {
  get:
    (_target, method: string) =>
    (...args: unknown[]) =>
      call(method, args),
});
