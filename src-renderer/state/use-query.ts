import { useEffect, useState } from 'react';
import type { WindowApi } from '../../src-main/api/bridge';
import type { Problem } from '../../src-main/api/contract';
import { call } from './api';
import { problemOf } from './problem';
import { useWorkspace } from './workspace';

type Answer<Method extends keyof WindowApi> = Awaited<ReturnType<WindowApi[Method]>>;

export interface Query<Value> {
  /** The last answer stays while the next one loads, so that nothing flickers. */
  data: Value | undefined;
  problem: Problem | undefined;
  /** `data` answers these arguments, and not earlier ones. */
  isCurrent: boolean;
}

const inFlight = new Map<string, Promise<unknown>>();

/** Components that ask the same question at once share one call. */
function ask(question: string, revision: number): Promise<unknown> {
  const key = `${revision} ${question}`;
  const [method, args] = JSON.parse(question) as [string, unknown[]];
  const answer = inFlight.get(key) ?? call(method, args).finally(() => inFlight.delete(key));
  inFlight.set(key, answer);
  return answer;
}

/** Reads a view from the engine, again whenever the engine says that something changed. Null arguments ask nothing. */
export function useQuery<Method extends keyof WindowApi>(
  method: Method,
  args: Parameters<WindowApi[Method]> | null,
): Query<Answer<Method>> {
  const revision = useWorkspace((workspace) => workspace.revision);
  const question = args && JSON.stringify([method, args]);
  const [result, setResult] = useState<{ question: string; data?: Answer<Method>; problem?: Problem }>();

  useEffect(() => {
    if (!question) return;
    let isWanted = true;
    ask(question, revision).then(
      (data) => isWanted && setResult({ question, data: data as Answer<Method> }),
      (error: unknown) => isWanted && setResult({ question, problem: problemOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [question, revision]);

  const isCurrent = result?.question === question;
  return { data: question ? result?.data : undefined, problem: isCurrent ? result.problem : undefined, isCurrent };
}
