import type { Variant } from '../../core/changes/plan';
import { secretsOf } from '../../core/changes/variant-secrets';
import { findSecrets, mask, type Secret } from '../../core/project/secrets';
import { withoutKey } from '../models/endpoint';
import type { UserSettings } from '../settings/user-settings';
import { childEnvironment, expandEntry } from './launch';

/** The secrets that a variant's MCP entries spell out, and those that they take from the user's variables. */
export function runSecrets(user: UserSettings, variant: Variant): Secret[] {
  const variables = childEnvironment(user.env, user.apiKey(), '.');
  const filled = variant.project.servers.map((server) => ({ ...server, entry: expandEntry(server.entry, variables) }));
  const literal = secretsOf(variant);
  return [...literal, ...findSecrets(filled).filter(({ value }) => !literal.some((secret) => secret.value === value))];
}

/** For whatever reaches the model or a trace. */
export function redactorOf(user: UserSettings, variant: Variant): (text: string) => string {
  const [secrets, apiKey] = [runSecrets(user, variant), user.apiKey()];
  return (text) => withoutKey(mask(text, secrets), { apiKey });
}
