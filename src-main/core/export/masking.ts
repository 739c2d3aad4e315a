import { chainOf, type Variant } from '../changes/plan';
import { findSecrets, maskSecrets, type Secret } from '../project/secrets';

/** From this length a value cannot be an ordinary word, so it is masked wherever it stands. */
const UNMISTAKABLE = 16;

/** A secret that an early change removed may still be in a patch, or in a file that quotes it. */
export function secretsOf(variant: Variant): Secret[] {
  return findSecrets(chainOf(variant).flatMap(({ project }) => project.servers));
}

export function mask(text: string, secrets: readonly Secret[]): string {
  return secrets
    .filter(({ value }) => value.length >= UNMISTAKABLE)
    .reduce((masked, { value, variable }) => masked.replaceAll(value, `\${${variable}}`), maskSecrets(text, secrets));
}

export function secretsIn(text: string, secrets: readonly Secret[]): Secret[] {
  return secrets.filter((secret) => mask(text, [secret]) !== text);
}
