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
  return Object.entries(HOOKS).map(([path, hook]) => <Offer key={path} hook={hook} />);
}
