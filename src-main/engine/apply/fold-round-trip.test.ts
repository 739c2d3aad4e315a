import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Change } from '../../core/changes/change';
import { editFrom } from '../../core/changes/edit';
import { nextVariant, type Variant } from '../../core/changes/plan';
import { filesOfSkill } from '../../core/export/shareable';
import { specFaults } from '../../core/export/skill-spec';
import { subagentsOf } from '../../core/project/access';
import { type FileTree, textAt } from '../../core/project/tree';
import type { Agent, Project } from '../../core/project/types';
import { copyOf, QUIRKS, SAMPLE, SHARED_DATA, tempFolder } from '../testing/folders';
import { scanFolder } from '../workspace/scan';
import { applyToFolder, undoLastApply } from './apply';
import { prepareApply } from './prepare-apply';
import { snapshot, variantOf } from './testing/projects';

const PROJECTS = join(SHARED_DATA, 'projects');
const archives = existsSync(PROJECTS) ? readdirSync(PROJECTS).filter((name) => name.endsWith('.tar.gz')) : [];

/** A fold escapes what a skill would act on, so backslashes are not compared. */
const plain = (text: string) => text.replaceAll('\\', '').trim();
const linesOf = (text = '') => text.split('\n').map(plain).filter(Boolean);
const wordsOf = (text: string) => text.replaceAll('\\n', ' ').match(/[\p{L}\p{N}]+/gu) ?? [];

function expectWholeSkill(agent: Agent, { project, result, problem }: Variant) {
  expect(problem, agent.id).toBeNull();
  const skill = project.skills.find(({ callName }) => callName === result!.successions[0]!.to.name)!;
  expect(specFaults(skill.name, textAt(project.tree, skill.path)!), agent.id).toEqual([]);
  const text = [...filesOfSkill(project, skill).values()].map((file) => file.text).join('\n');
  const [lines, words] = [new Set(linesOf(text)), new Set(['agent', 'subagent', ...wordsOf(text)])];
  expect(
    linesOf(agent.body).filter((line) => !lines.has(line)),
    agent.id,
  ).toEqual([]);
  expect(
    wordsOf(agent.description).filter((word) => !words.has(word)),
    agent.id,
  ).toEqual([]);
  expect(project.agents.map(({ path }) => path)).not.toContain(agent.path);
}

function apply(dir: string, variant: Variant) {
  applyToFolder(dir, prepareApply(dir, variant).edits, { companions: [], memo: null });
}

/** Each apply checks the files that it touches, so a bad undo also fails the next fold. */
function foldEach(dir: string, isTried: (agent: Agent) => boolean) {
  const [before, baseline] = [snapshot(dir), variantOf(dir)];
  const agents = subagentsOf(baseline.project).filter(isTried);
  expect(agents).not.toEqual([]);
  for (const agent of agents) {
    const variant = nextVariant(baseline, { id: 'fold', change: { kind: 'fold', agent: agent.id } });
    expectWholeSkill(agent, variant);
    apply(dir, variant);
    expect(existsSync(join(dir, agent.path)), agent.id).toBe(false);
    undoLastApply(dir, []);
  }
  expect(snapshot(dir)).toEqual(before);
}

test('every quirky agent folds into a valid, whole skill, and undo restores the tree', () => {
  foldEach(copyOf(QUIRKS), () => true);
});

test.for(archives.length > 0 ? archives : ['the public projects'])(
  'so does every agent that loads in %s',
  (name, { skip }) => {
    skip(archives.length === 0, `The public test data is not in ${PROJECTS}.`);
    const dir = tempFolder();
    execFileSync('tar', ['-xzf', join(PROJECTS, name), '-C', dir]);
    foldEach(dir, ({ loads }) => loads);
  },
);

const move = fc.record({
  kind: fc.constantFrom('fold', 'merge', 'as-tool', 'keep', 'edit'),
  first: fc.nat(99),
  second: fc.nat(99),
  line: fc.constantFrom('Costs $1.', 'Run !`date` first.', '请先核对。', '---', '## Rules'),
});

function changeFor(
  project: Project,
  { kind, first, second, line }: typeof move extends fc.Arbitrary<infer Move> ? Move : never,
) {
  const agents = subagentsOf(project);
  const agent = agents[first % agents.length]!;
  const others = agents.filter((other) => other !== agent);
  const changes: Record<typeof kind, () => Change> = {
    fold: () => ({ kind: 'fold', agent: agent.id }),
    merge: () => ({ kind: 'merge', agents: [agent.id, others[second % others.length]!.id] }),
    'as-tool': () => ({ kind: 'as-tool', agent: agent.id }),
    keep: () => ({ kind: 'keep', agent: agent.id, reason: 'parallel-work' }),
    edit: () => editFrom(project.tree, [{ path: agent.path, text: `${textAt(project.tree, agent.path)}\n${line}\n` }]),
  };
  return { agent, change: changes[kind]() };
}

const textsOf = ({ files }: FileTree) => Object.fromEntries([...files].map(([path, { text }]) => [path, text]));

test.each([
  ['the sample', SAMPLE],
  ['the quirks', QUIRKS],
])('any sequence of changes to %s folds whole, applies as planned and is undone', async (_, source) => {
  const dir = copyOf(source);
  const [before, baseline] = [snapshot(dir), variantOf(dir)];
  const property = fc.property(fc.array(move, { minLength: 1, maxLength: 5, size: 'max' }), (moves) => {
    const last = moves.reduce((previous, chosen, index) => {
      const { agent, change } = changeFor(previous.project, chosen);
      const variant = nextVariant(previous, { id: `step-${index}`, change });
      expect(variant.problem?.code).not.toBe('unexpected');
      if (change.kind === 'fold') expectWholeSkill(agent, variant);
      return variant;
    }, baseline);
    apply(dir, last);
    const applied = textsOf(scanFolder(dir));
    undoLastApply(dir, []);
    expect(applied).toEqual(textsOf(last.project.tree));
    expect(snapshot(dir)).toEqual(before);
  });
  await fc.assert(property, { seed: 3, numRuns: 60 });
});
