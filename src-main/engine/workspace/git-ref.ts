import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { compareProjects } from '../../core/changes/boundary/edit-lines';
import type { Succession } from '../../core/changes/change';
import { baselineOf, chainOf, replay, type Variant } from '../../core/changes/plan';
import { LoopfoldError } from '../../core/problem';
import { foldedFrom } from '../../core/project/skills';
import { diffTrees } from '../../core/project/tree';
import type { Project } from '../../core/project/types';
import { listNames } from '../../core/text';
import { scanFolder } from './scan';
import type { Workspace } from './workspace';

function checkOut({ dir, variants }: Workspace, ref: string, scratch: string): string {
  const target = join(scratch, 'ref');
  mkdirSync(target);
  const env = {
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    SystemRoot: process.env.SystemRoot,
    GIT_INDEX_FILE: join(scratch, 'index'),
  };
  // A repository's config can name commands for hooks and for the file monitor.
  const git = (...args: string[]): string =>
    execFileSync('git', ['-c', 'core.fsmonitor=false', '-c', `core.hooksPath=${join(scratch, 'no-hooks')}`, ...args], {
      cwd: dir,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  try {
    const tree = git('rev-parse', '--verify', '--end-of-options', `${ref}:./`);
    const gitDir = git('rev-parse', '--absolute-git-dir');
    git(
      '-C',
      target,
      `--git-dir=${gitDir}`,
      `--work-tree=${target}`,
      'read-tree',
      '--reset',
      '-u',
      '--no-sparse-checkout',
      tree,
    );
  } catch (error) {
    const cause = String((error as { stderr?: string }).stderr || (error as Error).message)
      .trim()
      .split('\n')[0];
    throw new LoopfoldError({
      code: 'unknown-reference',
      message: `"${ref}" is neither a variant nor a git ref that holds this folder (${cause}).`,
      nextStep: `Give a branch, tag or commit that has been fetched, or one of ${listNames(variants.map(({ id }) => id))}.`,
    });
  }
  return target;
}

function foldsBetween(before: Project, after: Project): Succession[] {
  return before.agents.flatMap(({ name, callName }): Succession[] => {
    const skill = after.skills.find((candidate) => foldedFrom(candidate) === name);
    return skill && !after.agents.some((agent) => agent.callName === callName)
      ? [{ from: callName, to: { kind: 'skill', name: skill.callName } }]
      : [];
  });
}

/** A chain that starts at a git ref, reaches the folder as it is now in one step, and goes on through the plan. */
export function chainFromRef(
  workspace: Workspace,
  ref: string,
  variant: Variant,
  scratch: string,
): { before: Variant; after: Variant } {
  const now = workspace.baseline.project;
  const { files, links } = scanFolder(checkOut(workspace, ref, scratch));
  // Git never saw the ignored definitions, so both sides get today's.
  const ignored = [...now.tree.files].filter(([path, file]) => file.ignored && !files.has(path));
  const before = { ...baselineOf({ files: new Map([...files, ...ignored]), links }), id: `git:${ref}`, title: ref };
  const edits = diffTrees(before.project.tree, now.tree);
  const title = `Changes since ${ref}`;
  const result = {
    title,
    edits,
    tree: now.tree,
    successions: foldsBetween(before.project, now),
    ...compareProjects(before.project, now, edits),
  };
  const folder: Variant = { ...workspace.baseline, title, previous: before, result };
  const steps = chainOf(variant).flatMap(({ step }) => step ?? []);
  return { before, after: replay(folder, steps).at(-1) ?? folder };
}
