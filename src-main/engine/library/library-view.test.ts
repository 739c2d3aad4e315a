import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { act, examine } from '../../core/library/testing/libraries';
import { PROCEDURE, skill } from '../../core/library/testing/texts';
import { readProject } from '../../core/project/read-project';
import { copyOf, SAMPLE, SHARED_DATA, tempFolder } from '../testing/folders';
import { call, openEngine, SHOP_FILES, tasksFile } from '../testing/harness';
import { scanFolder } from '../workspace/scan';

const PAIR = {
  ...skill('returns', 'Takes back goods.', PROCEDURE),
  ...skill('send-back', 'Prints labels.', PROCEDURE),
};
const loadsLastSkill = (request) => {
  const name = JSON.stringify(request).includes('- send-back:') ? 'send-back' : 'returns';
  return request.messages.length > 1 ? 'Done.' : [call('Skill', { skill: name })];
};

it('measures a folded skill by the runs of the sample, and finds nothing wrong', async () => {
  const { engine, evaluate } = await openEngine(copyOf(SAMPLE));
  await engine.addChange({ kind: 'fold', agent: 'returns' });
  await evaluate();
  const { skills, tools, findings, figures } = await engine.getLibrary();
  expect(findings).toEqual([]);
  expect(skills[0].runs.count).toBeGreaterThan(0);
  expect(skills[0].trigger.count).toBeGreaterThan(0);
  expect(tools.find(({ name }) => name === 'mcp__shop__get_order').runs.calls).toBeGreaterThan(0);
  expect(figures).toMatchObject({ variant: 'fold-returns', stale: false });

  await engine.takeLibraryAction({ kind: 'describe', descriptions: [{ skill: 'returns', description: 'New.' }] });
  expect(await engine.getLibrary()).toMatchObject({
    figures: { stale: true },
    skills: [{ runs: skills[0].runs, trigger: null }],
  });
});

it('lets a task that names a merged skill pass on its heir, and leaves the folder alone', async () => {
  const tasks = tasksFile({ id: 'label', turns: 'A label, please', checks: { skills: ['send-back'] } });
  const { engine, dir, evaluate } = await openEngine(
    { ...PAIR, '.loopfold/tasks.yaml': tasks },
    { reply: loadsLastSkill },
  );
  const [action] = (await engine.getLibrary()).findings.find(({ kind }) => kind === 'duplicate').actions;
  expect((await engine.takeLibraryAction(action)).change.kind).toBe('edit');
  expect((await evaluate()).evaluation.after.passRate).toBe(1);
  expect((await engine.getLibrary()).skills).toMatchObject([{ id: 'returns', trigger: { count: 1, of: 1 } }]);
  expect(readFileSync(join(dir, '.claude/skills/send-back/SKILL.md'), 'utf8')).toContain('Prints labels.');
});

it('starts no server until it is trusted and asked to', async () => {
  const { engine, marks, dir, trustAll } = await openEngine(SHOP_FILES, {}, { trust: false });
  expect((await engine.getLibrary()).unlistedServers).toEqual(['shop']);
  await expect(engine.listTools()).rejects.toThrow('not trusted');
  expect([existsSync(join(marks, 'started')), existsSync(join(dir, '.loopfold'))]).toEqual([false, false]);
  await trustAll();
  await engine.listTools();
  const { tools, unlistedServers } = await engine.getLibrary();
  expect(unlistedServers).toEqual([]);
  expect(tools.find(({ name }) => name === 'mcp__shop__cancel').definitionTokens).toBeGreaterThan(10);
});

it('takes only text from a model, and only after an estimate that costs nothing', async () => {
  const answers = ['```json\n{"description": "Handles returns.", "skills": ["other"]}\n```', 'Sorry.'];
  const { engine, server } = await openEngine(PAIR, { reply: () => answers.shift() });
  const action = { kind: 'merge', skills: ['returns', 'send-back'] };
  expect((await engine.estimateLibraryText(action)).costUsd).toBeGreaterThan(0);
  expect(server.requests).toEqual([]);
  expect((await engine.proposeLibraryText(action)).action).toEqual({ ...action, description: 'Handles returns.' });
  await expect(engine.proposeLibraryText(action)).rejects.toThrow('did not have the shape');
  expect((await engine.getProject()).steps).toHaveLength(1);
});

it('still reports when the tasks cannot be read', async () => {
  const { engine } = await openEngine({ ...PAIR, '.claude/skills/returns/evals/evals.json': '{' });
  const { findings, problems } = await engine.getLibrary();
  expect(findings.map(({ kind }) => kind)).toEqual(['duplicate', 'ownerless']);
  expect(problems).toMatchObject([{ file: '.claude/skills/returns/evals/evals.json' }]);
});

const PROJECTS = join(SHARED_DATA, 'projects');
const archives = existsSync(PROJECTS) ? readdirSync(PROJECTS).filter((name) => name.endsWith('.tar.gz')) : [];

describe.skipIf(archives.length === 0)('on public projects (skipped where they are absent)', () => {
  /** A move escapes what a skill would act on, and repoints paths and the names of merged skills. */
  const proseOf = (text) =>
    (text ?? '')
      .split('\n')
      .map((line) => line.replaceAll('\\', '').trim())
      .filter((line) => !/\/|\.md|^$|`[\w-]+`/.test(line));

  it.each(archives)('each action on %s clears its finding and loses no line', { timeout: 180_000 }, (archive) => {
    const dir = tempFolder();
    execFileSync('tar', ['-xzf', join(PROJECTS, archive), '-C', dir]);
    const [only, second] = readdirSync(dir);
    const project = readProject(scanFolder(second ? dir : join(dir, only)));
    const taken = examine(project).findings.filter(({ actions }) =>
      /merge|split|move-section|repair/.test(actions[0].kind),
    );
    for (const { id, actions } of taken.filter((_, index) => index % Math.ceil(taken.length / 12) === 0)) {
      const result = act(project, actions[0]);
      const kept = new Set(
        [...result.edits.map(({ after }) => after), ...result.project.skills.map(({ body }) => body)].flatMap(proseOf),
      );
      const bodies = [...project.skills, ...project.agents].filter(({ path }) =>
        result.edits.some((edit) => edit.path === path),
      );
      expect(
        bodies.flatMap(({ body }) => proseOf(body)).filter((line) => !kept.has(line)),
        id,
      ).toEqual([]);
      expect(examine(result.project).findings.map((finding) => finding.id)).not.toContain(id);
    }
  });
});
