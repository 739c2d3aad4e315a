import type { Command } from '../state/commands';

const MOST_SHOWN = 60;

/** Lower is better. Every word typed must occur, and one that starts a word of the title counts for most. */
function distance({ title, group }: Command, words: string[]): number {
  const name = title.toLowerCase();
  return words.reduce((total, word) => {
    if (name.startsWith(word)) return total;
    if (name.includes(` ${word}`)) return total + 1;
    if (name.includes(word)) return total + 2;
    return group.toLowerCase().includes(word) ? total + 3 : Infinity;
  }, name.length / 1000);
}

/** What the palette lists for a search, best first. */
export function rankCommands(commands: Command[], search: string): Command[] {
  const offered = commands.filter((command) => !command.disabled && command.only !== 'keys');
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return offered.filter((command) => command.only !== 'search');
  return offered
    .map((command) => ({ command, distance: distance(command, words) }))
    .filter((match) => match.distance < Infinity)
    .toSorted((left, right) => left.distance - right.distance)
    .slice(0, MOST_SHOWN)
    .map((match) => match.command);
}

/** Groups come in the order of their first command. */
export function byGroup(commands: Command[]): [string, Command[]][] {
  const groups = [...new Set(commands.map((command) => command.group))];
  return groups.map((group) => [group, commands.filter((command) => command.group === group)]);
}
