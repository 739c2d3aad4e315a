import { useCommands } from '../state/commands';

/** Binds keys that need no row in the palette or the help sheet. */
export function useKeys(bindings: Record<string, () => unknown>): void {
  useCommands(
    Object.entries(bindings).map(([keys, run]) => ({ id: keys, title: '', group: '', keys, run, only: 'keys' })),
  );
}
