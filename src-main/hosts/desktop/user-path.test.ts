import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { mergePaths } from './user-path';

const merged = (inherited: string[], login: string[]) =>
  mergePaths(inherited.join(delimiter), login.join(delimiter), '/app/bin').split(delimiter);

test('from the Dock, the login shell decides the order', () => {
  expect(merged(['/usr/bin', '/bin'], ['/opt/homebrew/bin', '/usr/bin', '/bin'])).toEqual([
    '/opt/homebrew/bin',
    '/usr/bin',
    '/bin',
    '/app/bin',
  ]);
});

test('from a terminal, an active environment stays first', () => {
  expect(merged(['/我的 项目/.venv/bin', '/usr/bin'], ['/usr/bin'])).toEqual([
    '/我的 项目/.venv/bin',
    '/usr/bin',
    '/app/bin',
  ]);
});

test('the app’s own Node never hides the user’s, and the current folder is never searched', () => {
  expect(merged(['/app/bin', '', '/usr/bin'], [])).toEqual(['/usr/bin', '/app/bin']);
});
