import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tempFolder } from '../testing/folders';
import { agentFile, openEngine, openingOf, tasksFile } from '../testing/harness';

const task = (id, checks = {}) => ({ id, turns: [id], tags: [], fixtures: [], checks });
const AGENTS = {
  '.claude/agents/billing.md': agentFile(
    'billing',
    '',
    'You are a billing wizard.\n\nNever refund more than 500.\nAlways give the invoice number.',
  ),
  '.claude/agents/triage.md': agentFile('triage'),
};
const gapsOf = async (engine) => (await engine.getTasks()).gaps.map(({ message }) => message);

describe('coverage', () => {
  it('names what no task reaches, with a draft that closes the gap', async () => {
    const { engine } = await openEngine({
      ...AGENTS,
      '.loopfold/tasks.yaml': tasksFile(task('a', { agents: ['triage'] })),
    });
    const { gaps } = await engine.getTasks();
    expect(gaps).toMatchObject([{ message: 'No task reaches the subagent billing' }]);
    await engine.saveTasks([{ ...gaps[0].draft, turns: ['Where is my invoice?'] }]);
    expect(await gapsOf(engine)).toEqual([]);
  });

  it('names a chain that runs together in traffic and in no task', async () => {
    const tasks = tasksFile(task('a', { agents: ['triage'] }), task('b', { agents: ['billing'] }));
    const { engine } = await openEngine({ ...AGENTS, '.loopfold/tasks.yaml': tasks });
    const rows = ['r1', 'r2'].flatMap((id) =>
      ['triage', 'billing', 'Explore'].map((agent, ts) => JSON.stringify({ trace_id: id, ts, agent })),
    );
    await engine.importTraffic([join(tempFolder({ 'traces.jsonl': rows.join('\n') }), 'traces.jsonl')]);
    expect(await gapsOf(engine)).toEqual(['No task uses billing and triage together']);
  });
});

describe('drafts', () => {
  it('takes the examples in a description, with no call to a model', async () => {
    const description =
      'Use for invoices. <example>user: "Why was I charged twice?"</example> <example>用户：“我的发票在哪里？”</example>';
    const { engine, server } = await openEngine({
      '.claude/agents/billing.md': `---\nname: billing\ndescription: ${description}\n---\nHelp.\n`,
    });
    expect(await engine.draftTasks('examples')).toMatchObject([
      { turns: ['Why was I charged twice?'], checks: { agents: ['billing'] } },
      { id: 'billing-2', turns: ['我的发票在哪里？'] },
    ]);
    expect([server.requests, (await engine.getTasks()).tasks]).toEqual([[], []]);
  });

  it('begins with the agents that the plan changes, under the names that the baseline knows', async () => {
    const names = Array.from({ length: 50 }, (_, index) => `desk-${index}`);
    const { engine } = await openEngine(
      Object.fromEntries(
        names.map((name) => [
          `.claude/agents/${name}.md`,
          `---\nname: ${name}\ndescription: Runs ${name}.\n---\nHelp.\n`,
        ]),
      ),
    );
    await engine.addChange({ kind: 'merge', agents: ['desk-7', 'desk-8'] });
    await engine.addChange({ kind: 'fold', agent: 'desk-9' });
    const routes = (await engine.draftTasks('examples')).flatMap(({ checks }) => checks.agents);
    expect(routes.slice(0, 4)).toEqual(['desk-9', 'desk-8', 'desk-7', 'desk-0']);
    expect(routes.filter((name) => !names.includes(name))).toEqual([]);
  });

  it('takes a quoted request, and not a quoted nickname', async () => {
    const description = 'A "Super Grep/Glob/LS tool". Try "where is the login handled?"';
    const { engine } = await openEngine({
      '.claude/agents/locator.md': `---\nname: locator\ndescription: ${description}\n---\nHelp.\n`,
    });
    expect((await engine.draftTasks('examples')).map(({ turns }) => turns)).toEqual([['where is the login handled?']]);
  });

  it('keeps of the model’s drafts only what is well formed and real', async () => {
    const drafts = [
      { id: 'Big refund', turns: ['Refund 900'], agents: ['billing', 'ghost'], rubric: 'Refuses.' },
      { turns: [] },
    ];
    const { engine, server } = await openEngine(AGENTS, { reply: () => `Here you are:\n${JSON.stringify(drafts)}` });
    expect(await engine.draftTasks('model')).toMatchObject([
      { id: 'big-refund', tags: ['model-drafted'], checks: { agents: ['billing'], judge: ['Refuses.'] } },
    ]);
    expect(openingOf(server.requests[0])).toContain('Never refund more than 500');
  });
});

describe('polish', () => {
  it('keeps the frontmatter, and marks the rule that the rewrite drops', async () => {
    const { engine } = await openEngine(AGENTS, {
      reply: () => '---\nname: renamed\n---\n1. Always give the invoice number.',
    });
    const { after, droppedRules } = await engine.polish('.claude/agents/billing.md');
    expect(after).toBe(agentFile('billing', '', '1. Always give the invoice number.'));
    expect(droppedRules).toEqual([{ line: 8, text: 'Never refund more than 500.' }]);
  });
});

describe('private tasks', () => {
  it('stay out of git when edited, until they are shared', async () => {
    const { engine, dir } = await openEngine({ ...AGENTS, '.loopfold/private-tasks.yaml': tasksFile(task('seen')) });
    await engine.saveTasks([task('seen', { answer_contains: ['hello'] })], 'seen');
    execFileSync('git', ['init', '-q'], { cwd: dir });
    expect(execFileSync('git', ['status', '--short', '-uall', '.loopfold'], { cwd: dir, encoding: 'utf8' })).toBe(
      '?? .loopfold/.gitignore\n',
    );
    await engine.shareTask('seen');
    expect(readFileSync(join(dir, '.loopfold/tasks.yaml'), 'utf8')).toContain('hello');
    expect((await engine.getTasks()).tasks).toMatchObject([{ file: '.loopfold/tasks.yaml' }]);
  });

  it('refuses a file with no tasks in it', async () => {
    const { engine } = await openEngine(AGENTS);
    await expect(
      engine.readTaskFile(join(tempFolder({ 'empty.csv': 'prompt,expected\n' }), 'empty.csv')),
    ).rejects.toThrow('holds no tasks');
  });
});
