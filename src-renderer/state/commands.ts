import { useLayoutEffect, useRef } from 'react';
import { showProblem } from './view';

/** One thing that the user can do: a row of the palette and, with `keys`, a shortcut and a row of the help sheet. */
export interface Command {
  /** Unique, such as `canvas.fold`. */
  id: string;
  title: string;
  /** Its heading in the palette and the help sheet. */
  group: string;
  /** Such as `f`, `?`, `arrowleft`, `mod+shift+z` or the sequence `g c`. The first is the one shown. */
  keys?: string | string[];
  /** A failure is shown as a toast. */
  run: () => unknown;
  disabled?: boolean;
  /** `keys` leaves it out of the palette. `search` lists it only once something is typed, for one of many. */
  only?: 'keys' | 'search';
  /** Its keys also work while a text field has the focus. */
  inFields?: boolean;
}

const sources = new Set<{ current: (Command | false)[] }>();

const watchers = new Set<() => void>();

function onChange(): void {
  for (const watcher of watchers) watcher();
}

/** The watcher is called often, and most times nothing has changed. Gives the function that stops it. */
export function watchCommands(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

/** Offers commands for as long as the component is mounted. Those that are false are left out. */
export function useCommands(commands: (Command | false)[]): void {
  const source = useRef(commands);
  useLayoutEffect(() => {
    source.current = commands;
    onChange();
  });
  // Before the paint, so that a screen's keys work as soon as it can be seen.
  useLayoutEffect(() => {
    sources.add(source);
    return () => {
      sources.delete(source);
      onChange();
    };
  }, []);
}

/** The newest come first, so a screen's own keys win over the window's. */
export function currentCommands(): Command[] {
  return [...sources].toReversed().flatMap((source) => source.current.filter((command) => command !== false));
}

export function keysOf({ keys = [] }: Pick<Command, 'keys'>): string[] {
  return [keys].flat();
}

export function runCommand(command: Command): void {
  if (command.disabled) return;
  new Promise((resolve) => resolve(command.run())).catch(showProblem);
}

/** For the native menus, which stay in reach while a dialog holds work that is not saved. */
export function runCommandById(id: string): void {
  const command = currentCommands().find((candidate) => candidate.id === id);
  if (command && !document.querySelector('[role="dialog"]')) runCommand(command);
}
