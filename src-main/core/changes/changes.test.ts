import * as fc from 'fast-check';
import { parse } from 'yaml';
import { describe, expect, it } from 'vitest';
import { parseFrontmatter } from '../project/frontmatter';
import { ownersOf } from '../project/owners';
import { missingInputs, requiredInputs, resultFault } from '../project/tool-contract';
import { editFrom } from './edit';
import { setField } from './editing/frontmatter-edits';
import { setYamlValue } from './editing/yaml-edits';
import { successorOf } from './lineage';
import { baselineOf, replay } from './plan';
import { agent, agentPath, changed, folded, merged, projectOf, settings } from './testing/projects';

describe('a merge', () => {
  const SHARED = 'Confirm the customer’s identity before anything else.';
  const project = projectOf(
    agent('a', 'tools: Read, Agent(b)\nmodel: haiku\nmaxTurns: 3', `${SHARED}\n\nRefund at most 100 dollars.`),
    agent('b', 'tools: Read, Write\nmodel: opus\nmaxTurns: 4', `${SHARED}\n\nRefund at most 500 dollars.`),
    agent('c', 'tools: Grep', `${SHARED}\n\nCount stock.`),
    agent('lead', 'tools: Agent(a, b, c)', 'Ask the `a` agent, then the `b` agent.'),
    settings({ agent: 'lead' }),
    { CODEOWNERS: '/.claude/agents/a.md @one\n/.claude/agents/b.md @two\n' },
  );

  it('states shared passages once, keeps the rest and shows conflicts', () => {
    const result = merged(project, 'a', 'b', 'c');
    const { body } = result.agent('desk')!;
    expect(body.split(SHARED)).toHaveLength(2);
    for (const line of ['at most 100', 'at most 500', 'Count stock.']) expect(body).toContain(line);
    expect(result.line('conflict:1')?.evidence).toMatchObject([
      { path: agentPath('a'), line: 11 },
      { path: agentPath('b'), line: 11 },
    ]);
  });

  it('joins tools, drops calls between members and updates callers', () => {
    const result = merged(project, 'a', 'b');
    expect(result.agent('desk')).toMatchObject({ tools: ['Read', 'Write'], fields: { maxTurns: 7 } });
    expect(result.agent('lead')).toMatchObject({
      tools: ['Agent(desk, c)'],
      body: expect.not.stringMatching(/`[ab]`/),
    });
    expect(result.lost).toContain('tools:a');
  });

  it('takes the dearest model and every owner, unless told otherwise', () => {
    const choices = (options: object) => {
      const result = changed(project, { kind: 'merge', agents: ['a', 'b'], ...options });
      return [result.agent('a-b')?.model, ownersOf(result.tree, agentPath('a-b')), result.line('model')?.status];
    };
    expect(choices({})).toEqual(['opus', ['@one', '@two'], 'changed']);
    expect(choices({ model: 'haiku', owner: '@two' })).toEqual(['haiku', ['@two'], 'changed']);
  });

  it.each([
    [{ agents: ['a', 'a'] }, 'two different'],
    [{ agents: ['a', 'lead'] }, 'main loop itself'],
    [{ agents: ['a', 'z'] }, 'no agent named'],
    [{ agents: ['a', 'b'], name: 'c' }, 'already called'],
    [{ agents: ['a', 'b'], name: '../x' }, 'not a valid'],
    [{ agents: ['a', 'b'], owner: 'nobody' }, 'not a CODEOWNERS'],
  ])('refuses %j', (request, message) => {
    expect(() => changed(project, { kind: 'merge', ...request })).toThrow(message);
  });
});

describe('as a tool', () => {
  const result = changed(projectOf(agent('a')), { kind: 'as-tool', agent: 'a', inputs: ['order_id'] });

  it('requires its inputs and tells callers of them', () => {
    const inputs = requiredInputs(result.agent('a')!)!;
    expect([missingInputs(inputs, 'Refund it'), missingInputs(inputs, 'order_id: 7')]).toEqual([['order_id'], []]);
    expect(result.agent('a')?.description).toContain('order_id');
  });

  it('has one result shape', () => {
    expect(
      resultFault('```json\n{"conclusion": "Done", "evidence": [], "actions": [], "caveats": []}\n```'),
    ).toBeNull();
    expect(resultFault('{"conclusion": "Done"}')).toContain('caveats');
  });

  it('is refused a second time', () => {
    expect(() => changed(result.after, { kind: 'as-tool', agent: 'a' })).toThrow('already called as a tool');
  });
});

describe('a handoff', () => {
  const manifest = (...entries: string[]) => ['version: 1 # Ours', 'agents:', ...entries, ''].join('\r\n');
  const [A, C] = ['  a: {handoff: true}', '  c:\r\n    handoff: true # Talks'];
  const project = projectOf(agent('a'), agent('b'), agent('c'), { 'loopfold.yaml': manifest(A, C) });

  it('ends when the agent becomes a tool', () => {
    const result = changed(project, { kind: 'as-tool', agent: 'a' });
    expect([project.agents[0]?.handoff, result.agent('a')?.handoff]).toEqual([true, false]);
    expect(result.text('loopfold.yaml')).toBe(manifest(C));
    expect(result.line('handoff')?.status).toBe('changed');
  });

  it('leaves the manifest with a fold, and passes to a merged agent', () => {
    expect(folded(project, 'c').text('loopfold.yaml')).toBe(manifest(A));
    const result = merged(project, 'a', 'b');
    expect(result.text('loopfold.yaml')).toBe(manifest(C, '  desk:\r\n    handoff: true'));
    expect(result.line('handoff')?.message).toContain('`b`');
  });
});

it('keep records its reason and evidence, and edits nothing', () => {
  const { edits, line } = changed(projectOf(agent('a')), {
    kind: 'keep',
    agent: 'a',
    reason: 'context-bloat',
    evidence: 'Reads 40,000 tokens',
  });
  expect(edits).toEqual([]);
  expect(line('kept')?.message).toMatch(/main context.*Reads 40,000 tokens/);
});

describe('an edit', () => {
  const project = projectOf(agent('a'), { 'CLAUDE.md': '\uFEFFBe brief.\r\nNever promise a date.\r\n' });
  const edited = (path: string, text: string) => changed(project, editFrom(project.tree, [{ path, text }]));

  it('keeps line endings and marks a rule that it drops', () => {
    const result = edited('CLAUDE.md', 'Be brief.\n');
    expect(result.text('CLAUDE.md')).toBe('\uFEFFBe brief.\r\n');
    expect(result.line('dropped:CLAUDE.md')?.rule?.text).toBe('Never promise a date.');
  });

  it('takes a very long Chinese sentence', () => {
    expect(edited('CLAUDE.md', `不要${'承诺日期'.repeat(25_000)}`).lost).toEqual(['dropped:CLAUDE.md']);
  });

  it('reports a file that stops loading', () => {
    expect(edited(agentPath('a'), '---\nname: a\n---\n').line(`missing-description:${agentPath('a')}`)).toBeDefined();
  });

  it.each(['../x', '/x', 'C:\\x', '.git/config', '.env', '.claude', 'CLAUDE.md/x'])('refuses the path %s', (path) => {
    expect(() => edited(path, 'Text')).toThrow(/path|cannot edit/);
  });
});

it('a plan replays on other files, and keeps a change that no longer fits', () => {
  const steps = [
    { id: 'one', change: { kind: 'fold' as const, agent: 'gone' } },
    { id: 'two', change: { kind: 'merge' as const, agents: ['a', 'b'] } },
    { id: 'three', change: { kind: 'fold' as const, agent: 'a-b' } },
  ];
  const variants = replay(baselineOf(projectOf(agent('a'), agent('b')).tree), steps);
  expect(variants.map(({ problem }) => problem?.code)).toEqual([undefined, 'unknown-agent', undefined, undefined]);
  expect(successorOf(variants[3]!, 'b')).toEqual({ kind: 'skill', name: 'a-b' });
});

describe('setting one value', () => {
  const text = fc
    .array(fc.constantFrom('a', ' ', '\n', ': ', '#', '"', '- ', '---', '中'), { maxLength: 12 })
    .map((parts) => parts.join(''));
  const value = fc.oneof(text, fc.array(text, { maxLength: 3 }), fc.constant(undefined));

  it('in frontmatter leaves every other field and the body', async () => {
    const before = '---\n# Ours\nname: a\ndescription: >\n  Long\n\n  text\ntools: [Read]\n---\nBody\n';
    const property = fc.property(fc.constantFrom('name', 'description', 'tools', 'new'), value, (key, written) => {
      const after = parseFrontmatter(setField(before, key, written));
      expect([after?.fields, after?.body]).toEqual([{ ...parseFrontmatter(before)?.fields, [key]: written }, 'Body\n']);
    });
    await fc.assert(property, { seed: 4, numRuns: 300 });
  });

  it('in YAML leaves every other value', async () => {
    const before = 'a:\n  x: 1 # One\n  y:\n    - 2\n# Ours\nb: {x: 1, y: [2]}\nc:\nd:\n  x: |\n    Text\n  y: 2';
    const property = fc.property(
      fc.constantFrom('a', 'b', 'c', 'd', 'e'),
      fc.constantFrom('x', 'y', 'z'),
      value,
      (outer, inner, written) => {
        const expected = parse(before);
        if (written !== undefined || expected[outer]) expected[outer] = { ...expected[outer], [inner]: written };
        const after = setYamlValue(before, [outer, inner], written);
        expect(parse(after)).toEqual(expected);
        expect(after).toContain('# Ours');
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 600 });
  });
});
