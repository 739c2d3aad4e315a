import { basename } from 'node:path';
import type { Inventory, ProjectView, StepView } from '../../api/contract';
import type { Variant } from '../../core/changes/plan';
import { sumKnown } from '../../core/collections';
import { figuresOf } from '../../core/evals/figures';
import { edgesOf, loadReport } from '../../core/graph/edges';
import { nodeName } from '../../core/graph/types';
import type { Problem } from '../../core/problem';
import { subagentsOf } from '../../core/project/access';
import { ownersOf } from '../../core/project/owners';
import type { Project } from '../../core/project/types';
import { lastApply } from '../apply/apply';
import type { Standings } from '../evals/standings';
import { NO_KEY } from '../models/endpoint';
import type { PlanEditor } from '../workspace/plan-editor';

function describeStep(standings: Standings, variant: Variant): StepView {
  const { project, step } = variant;
  const { after, before, finding, stale } = standings.of(variant);
  return {
    id: variant.id,
    title: variant.title,
    change: step?.change ?? null,
    problem: variant.problem,
    counts: {
      agents: subagentsOf(project).length,
      skills: project.skills.filter(({ kind }) => kind === 'skill').length,
      servers: new Set(project.servers.map(({ id }) => id)).size,
    },
    figures: figuresOf([...after.runs.values()]),
    verdict: finding?.verdict ?? null,
    against: (before?.variant ?? standings.referenceOf(variant))?.id ?? null,
    accepted: step?.accepted ?? false,
    stale,
  };
}

export function describeProject(standings: Standings, editor: PlanEditor, problems: Problem[]): ProjectView {
  const { board, sessions } = standings;
  const { workspace, endpoint } = board;
  const today = new Date().toDateString();
  const paidToday = sessions.filter(({ at, source }) => !source.demo && new Date(at).toDateString() === today);
  const recovery = workspace.recovery
    ? [{ code: 'recovered', message: workspace.recovery, nextStep: 'Look over the plan and the files.' }]
    : [];
  return {
    dir: workspace.dir,
    name: basename(workspace.dir),
    isSample: workspace.isSample,
    steps: workspace.variants.map((variant) => describeStep(standings, variant)),
    canUndo: editor.canUndo,
    canRedo: editor.canRedo,
    canUndoApply: lastApply(workspace.dir) !== null,
    diagnostics: loadReport(workspace.baseline.project),
    taskCount: board.tasks.length,
    problems: [...problems, ...recovery],
    source: board.sourceOf(workspace.newest),
    cannotRun: endpoint.demo || endpoint.apiKey !== null ? null : NO_KEY,
    spentTodayUsd: sumKnown(paidToday.map(({ spentUsd }) => spentUsd)),
  };
}

export function inventoryOf(project: Project): Inventory {
  const listed = (kind: string): Inventory['skills'] =>
    project.skills.filter((skill) => skill.kind === kind).map(({ name, path }) => ({ name, path }));
  return {
    agents: project.agents.map((agent) => {
      const { id, name, path, description, tools, model, loads } = agent;
      return {
        id,
        name,
        path,
        description,
        tools,
        model,
        loads,
        isMain: agent === project.mainAgent,
        owners: ownersOf(project.tree, path),
      };
    }),
    skills: listed('skill'),
    commands: listed('command'),
    servers: project.servers.map(({ name, path, loads }) => ({ name, path, loads })),
    plugins: project.plugins.map(({ name, root }) => ({ name, path: root || '.' })),
    edges: edgesOf(project).map((edge) => ({ ...edge, from: nodeName(edge.from), to: nodeName(edge.to) })),
    diagnostics: loadReport(project),
  };
}
