import type { HostEvent, Reply } from '../../api/bridge';
import type { ApiEvents } from '../../api/contract';
import { toProblem } from '../../core/problem';

export function refusal(name: string): Reply {
  return { ok: false, problem: toProblem(new Error(`The call to ${name} was refused.`)) };
}

/** Answers a page's calls from the object's own methods, and from nothing that it inherits. */
export function answerFrom(api: object): (name: string, args: unknown[]) => Promise<Reply> {
  const methods = new Map<string, (...args: unknown[]) => Promise<unknown>>(Object.entries(api));
  return async (name, args) => {
    const method = methods.get(name);
    try {
      return method ? { ok: true, value: await method(...args) } : refusal(name);
    } catch (error) {
      return { ok: false, problem: toProblem(error) };
    }
  };
}

export function eventsTo(send: (event: HostEvent) => void): ApiEvents {
  return {
    changed: () => send({ kind: 'changed' }),
    progress: (progress) => send({ kind: 'progress', progress }),
    activity: (activity) => send({ kind: 'activity', ...activity }),
  };
}
