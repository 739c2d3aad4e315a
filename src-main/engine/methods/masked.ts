import { mask } from '../../core/project/secrets';
import type { Workspace } from '../workspace/workspace';

/** A copy that is safe to show, print or put in a report. */
export function masked<Value>({ secrets }: Pick<Workspace, 'secrets'>, value: Value): Value {
  if (secrets.length === 0) return value;
  return JSON.parse(
    JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? mask(item, secrets) : item)),
  ) as Value;
}
