import { expect, test } from 'vitest';
import { rankCommands } from './rank-commands';

const command = (title: string, rest = {}) => ({ id: title, title, group: 'Canvas', run: () => {}, ...rest });
const commands = [
  command('Open a folder'),
  command('Fold returns', { only: 'search' }),
  command('Fold claims', { disabled: true }),
  command('Next step', { only: 'keys' }),
];
const titles = (search: string) => rankCommands(commands, search).map(({ title }) => title);

test('lists the everyday commands first, and one of many only once it is searched for', () => {
  expect(titles('')).toEqual(['Open a folder']);
  expect(titles('fold')).toEqual(['Fold returns', 'Open a folder']);
});

test('words match in any order and case, in the title or the group', () => {
  expect([titles('RET fold'), titles('canvas open'), titles('step')]).toEqual([
    ['Fold returns'],
    ['Open a folder'],
    [],
  ]);
});
