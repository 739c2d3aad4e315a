import { type RunnerName, RUNNERS } from '../../api/model-contract';
import type { Variant } from '../../core/changes/plan';
import { LoopfoldError, type Problem } from '../../core/problem';
import { listNames } from '../../core/text';
import type { Workspace } from '../workspace/workspace';

export function runnerNamed(name: string): RunnerName {
  const known = RUNNERS.find((candidate) => candidate === name);
  if (known) return known;
  throw new LoopfoldError({
    code: 'unknown-runner',
    message: `There is no runner "${name}".`,
    nextStep: `Choose from ${listNames(RUNNERS)}.`,
  });
}

export function obstacleTo(name: RunnerName, _workspace: Workspace, _variant: Variant): Problem | null {
  return name === 'built-in'
    ? null
    : { code: 'unknown-runner', message: `There is no runner "${name}".`, nextStep: 'Use built-in.' };
}
