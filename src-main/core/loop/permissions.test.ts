import { describe, expect, it } from 'vitest';
import { isAllowed, ruleFor } from './permissions';

const shell = (command) => ({ name: 'Bash', input: { command } });
const file = (name, file_path) => ({ name, input: { file_path } });

describe('a rule', () => {
  it.each([
    ['Bash(git push:*)', shell('git push'), true],
    ['Bash(git push *)', shell('npm test && CI=1 git  push origin'), true],
    ['Bash(git push *)', shell('echo "$(git push)"'), true],
    ['Bash(git push *)', shell('git commit -m "then; git push it"'), false],
    ['Bash(ls *)', shell('lsof'), false],
    ['Bash(ls*)', shell('lsof'), true],
    ['Read(.env)', file('Read', 'app/.env'), true],
    ['Read(./.env)', file('Read', 'app/.env'), false],
    ['Read(//**/*.pem)', file('Read', 'keys/a.pem'), true],
    ['Read(~/notes)', file('Read', 'notes'), false],
    ['Edit(/docs/**)', file('Write', 'docs/a/b.md'), true],
    ['Edit(/docs/**)', file('Read', 'docs/b.md'), false],
    ['WebFetch(domain:example.com)', { name: 'WebFetch', input: { url: 'https://example.com/a' } }, true],
    ['WebFetch(domain:example.com)', { name: 'WebFetch', input: { url: 'https://example.com.test' } }, false],
    ['Task(billing)', { name: 'Agent', input: { subagent_type: 'billing' } }, true],
    ['mcp__shop', { name: 'mcp__shop__cancel', input: {} }, true],
  ])('%s against %j is %s', (rule, call, matches) => {
    expect(ruleFor([rule], call) !== undefined).toBe(matches);
  });

  it('allows a shell line only where it allows every command', () => {
    const lines = ['npm test 2>&1 | tail', 'npm test; rm a', 'npm test `rm a`'];
    expect(lines.map((line) => isAllowed(['Bash(npm test *)', 'Bash(tail)'], shell(line)))).toEqual([
      true,
      false,
      false,
    ]);
  });
});
