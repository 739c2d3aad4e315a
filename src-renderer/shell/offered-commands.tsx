import type { ReactNode } from 'react';
import { useCommands, type Command } from '../state/commands';

type CommandsHook = () => (Command | false)[];

/** A feature offers commands on every screen by exporting this hook from its folder's `feature-commands.ts`. */
const HOOKS = import.meta.glob<CommandsHook>('../*/feature-commands.ts', { eager: true, import: 'useFeatureCommands' });

function Offer({ hook }: { hook: CommandsHook }): ReactNode {
  useCommands(hook());
  return null;
}

export function FeatureCommands(): ReactNode {
  // The last to mount is listed first, and that is the place for the screens and the plan.
  const isOwn = ([path]: [string, unknown]): number => Number(path.startsWith('./'));
  return Object.entries(HOOKS)
    .toSorted((left, right) => isOwn(left) - isOwn(right))
    .map(([path, hook]) => <Offer key={path} hook={hook} />);
}
