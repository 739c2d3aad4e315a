import type { TraceFacts } from '../../core/audit/facts';
import type { Workspace } from '../workspace/workspace';

/** The facts of every imported conversation. */
export function readTrafficFacts(_workspace: Workspace): TraceFacts[] {
  return [];
}
