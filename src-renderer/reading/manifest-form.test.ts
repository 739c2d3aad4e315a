import { expect, it } from 'vitest';
import { agentForm, toForm, toManifest } from './manifest-form';

const manifest = {
  version: 1 as const,
  command: ['python', 'my app.py'],
  main: { prompt: 'app.py#MAIN' },
  agents: {
    a: {
      prompt: 'a.md',
      tools: ['Bash(a, b)', 'find'],
      handoff: true,
      callers: [{ from: 'main', file: 'app.py', lines: 3 }],
    },
  },
};

it('gives back the manifest that it was made from', () => {
  expect(toManifest(toForm(manifest))).toEqual(manifest);
});

it('finds a repeated name and an open quote', () => {
  const form = toForm(manifest);
  expect(toManifest({ ...form, agents: [...form.agents, agentForm('a ')] })).toBe('names');
  expect(toManifest({ ...form, command: 'python "app' })).toBe('command');
});
