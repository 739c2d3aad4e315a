import type { Succession } from './change';
import { chainOf, type Variant } from './plan';

export type Role = Succession['to'];

/** What an agent has become in a variant, through every merge and fold on the way. */
export function successorOf(variant: Variant, agentName: string): Role {
  return chainOf(variant).reduce<Role>(
    (role, { result }) =>
      (role.kind === 'agent' && result?.successions.find(({ from }) => from === role.name)?.to) || role,
    { kind: 'agent', name: agentName },
  );
}

/** The agents of an earlier variant that an agent or skill of a later one came from. */
export function predecessorsOf(later: Variant, earlier: Variant, role: Role): Role[] {
  let roles = [role];
  for (let variant: Variant | null = later; variant && variant !== earlier; variant = variant.previous) {
    const successions = variant.result?.successions ?? [];
    roles = roles.flatMap((current) => {
      const sources = successions.filter(({ to }) => to.kind === current.kind && to.name === current.name);
      return sources.length > 0 ? sources.map(({ from }): Role => ({ kind: 'agent', name: from })) : [current];
    });
  }
  return roles;
}
