import { describe, expect, it } from 'vitest';
import { editFrom } from '../edit';
import { agent, agentPath, changed, folded, merged, projectOf, settings } from '../testing/projects';

describe('a scoped tool', () => {
  const differ = agent('differ', 'tools: Read, Bash(git diff:*)');
  const withMain = (tools: string, other = differ) =>
    projectOf(other, agent('lead', `tools: ${tools}`), settings({ agent: 'lead' }));

  it('is lost in a main loop with all of Bash', () => {
    expect(folded(projectOf(differ), 'differ').line('scope:Bash')).toMatchObject({
      status: 'lost',
      message: expect.stringContaining('unrestricted `Bash`'),
      rule: { text: 'While following this skill, use `Bash` only for `Bash(git diff:*)`.' },
    });
  });

  it('is lost beside another scope, and kept where the main loop gains only it', () => {
    expect(folded(withMain('Agent, Bash(npm:*)'), 'differ').line('scope:Bash')?.message).toContain('`Bash(npm:*)`');
    expect(folded(withMain('Agent'), 'differ').lost).toEqual([]);
  });

  it('is lost for the main loop when a fold widens its own', () => {
    expect(folded(withMain('Agent, Bash(ls:*)', agent('shell', 'tools: Bash')), 'shell').lost).toContain(
      'main-scope:Bash',
    );
  });

  it.each(['tools: Bash', 'tools: Bash(git push:*)', ''])('is lost in a merge with %j', (fields) => {
    expect(merged(projectOf(differ, agent('shell', fields)), 'differ', 'shell').lost).toContain('scope:differ:Bash');
  });

  it('is kept in a merge with an agent that lacks the tool', () => {
    expect(merged(projectOf(differ, agent('notes', 'tools: Read')), 'differ', 'notes').lost).not.toContain(
      'scope:differ:Bash',
    );
  });

  it('is lost in an edit', () => {
    const project = projectOf(differ);
    const text = agent('differ', 'tools: Read, Bash')[agentPath('differ')]!;
    expect(changed(project, editFrom(project.tree, [{ path: agentPath('differ'), text }])).lost).toEqual([
      'scope:differ:Bash',
    ]);
  });

  it('is lost where it was a denial', () => {
    const project = projectOf(agent('careful', 'disallowedTools: Bash(rm:*)'), agent('shell'));
    expect(merged(project, 'careful', 'shell').lost).toContain('deny-list:careful');
    expect(folded(project, 'careful').lost).toContain('deny-list');
  });
});

describe('merging agents with different permissions', () => {
  const pair = { ...agent('a'), ...agent('b') };

  it.each([{ deny: ['Agent(a)'], allow: ['Agent(b)'] }, { deny: ['Task(b)'] }])('refuses %j', (permissions) => {
    expect(() => merged(projectOf(pair, settings({ permissions })), 'a', 'b')).toThrow('The settings deny');
  });

  it('keeps a denial of all members', () => {
    const { after } = merged(projectOf(pair, settings({ permissions: { deny: ['Agent(a)', 'Agent(b)'] } })), 'a', 'b');
    expect(after.permissions.deny).toEqual(['Agent(desk)']);
  });

  it('reports a caller that is shut out', () => {
    const result = merged(projectOf(pair, agent('c', 'disallowedTools: Agent(a)')), 'a', 'b');
    expect(result.line('reach:c')).toMatchObject({
      status: 'lost',
      message: expect.stringContaining('no longer reach the work of `b`'),
    });
  });

  it('reports a main loop that reaches more', () => {
    const result = merged(projectOf(pair, agent('lead', 'tools: Agent(a)'), settings({ agent: 'lead' })), 'a', 'b');
    expect(result.line('reach:lead')?.message).toContain('also reaches the work of `b`');
  });

  it('reports an approval and a hook that now cover both', () => {
    const hooks = { SubagentStop: [{ matcher: 'a', hooks: [{ type: 'command', command: 'lint' }] }] };
    const result = merged(projectOf(pair, settings({ permissions: { ask: ['Agent(a)'] }, hooks })), 'a', 'b');
    expect(result.after.permissions.ask).toEqual(['Agent(desk)']);
    expect([result.line('permission:ask')?.status, result.line('hook-matchers')?.status]).toEqual([
      'changed',
      'changed',
    ]);
  });
});
