import { memoize } from '../memoize';
import { findSecrets, type Secret } from '../project/secrets';
import { findAgent } from './find-agent';
import { surveyCalls } from './make-tools/operations';
import { chainOf, type Variant } from './plan';

/** A secret that an early change removed may still be in a patch, or in a file that quotes it. */
export const secretsOf = memoize((variant: Variant): Secret[] => {
  const chain = chainOf(variant);
  const inApiCalls = chain.flatMap(({ step, result, previous }) =>
    step?.change.kind === 'make-tools' && result && previous
      ? surveyCalls(previous.project, findAgent(previous.project, step.change.agent)).literals
      : [],
  );
  return [...findSecrets(chain.flatMap(({ project }) => project.servers)), ...inApiCalls];
});
