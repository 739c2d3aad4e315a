import { useState } from 'react';
import type { Problem } from '../../src-main/api/contract';
import { problemOf } from './problem';

interface Action {
  perform: (work: () => unknown) => Promise<void>;
  isBusy: boolean;
  problem: Problem | undefined;
}

/** For work whose failure is shown where it was started. */
export function useAction(): Action {
  const [isBusy, setIsBusy] = useState(false);
  const [problem, setProblem] = useState<Problem>();

  async function perform(work: () => unknown): Promise<void> {
    setIsBusy(true);
    setProblem(undefined);
    try {
      await work();
    } catch (error) {
      setProblem(problemOf(error));
    } finally {
      setIsBusy(false);
    }
  }

  return { perform, isBusy, problem };
}
