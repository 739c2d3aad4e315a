import { BRIDGE_NAME, type Bridge, type Reply, type ServedApi, type WindowApi } from '../../src-main/api/bridge';
import { createHttpBridge } from './http-bridge';
import { problemError } from './problem';
import { STAND_INS, useBrowser } from './stand-ins';

const desktop = Reflect.get(window, BRIDGE_NAME) as Bridge | undefined;

export const isBrowser = !desktop;
export const bridge = desktop ?? createHttpBridge((isConnected) => useBrowser.setState({ isConnected }));

const standIns = new Map<string, (...args: unknown[]) => Promise<unknown>>(isBrowser ? Object.entries(STAND_INS) : []);
const watchers = new Map<string, (answer: Promise<never>) => void>();

async function ask(method: string, args: unknown[]): Promise<unknown> {
  const reply = JSON.parse(await bridge.call(method, args)) as Reply;
  if (reply.ok) return reply.value;
  throw problemError(reply.problem);
}

export function call(method: string, args: unknown[]): Promise<unknown> {
  const answer = standIns.get(method)?.(...args) ?? ask(method, args);
  watchers.get(method)?.(answer as Promise<never>);
  return answer;
}

/** Follows every call of one method, wherever in the window it is made. */
export function watchCalls<Method extends keyof WindowApi>(
  method: Method,
  watcher: (answer: Promise<Awaited<ReturnType<WindowApi[Method]>>>) => void,
): void {
  watchers.set(method, watcher);
}

export const api = new Proxy({} as WindowApi & ServedApi, {
  get:
    (_target, method: string) =>
    (...args: unknown[]) =>
      call(method, args),
});
