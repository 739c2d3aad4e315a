import type { LibraryView, TaskEntry } from '../../api/contract';
import { chainOf, type Variant } from '../../core/changes/plan';
import { routeTarget } from '../../core/evals/routes';
import { nodeName } from '../../core/graph/types';
import { skillsNamed } from '../../core/library/catalogue';
import type { TaskRuns } from '../../core/library/inventory';
import { examineLibrary } from '../../core/library/library';
import { publishedLimitsOf } from '../../core/loop/pricing';
import { LoopfoldError, type Problem } from '../../core/problem';
import { Scoreboard } from '../evals/scoreboard';
import { hasRuns, Standings } from '../evals/standings';
import { trustOf } from '../tools/trust';
import { readTrafficFacts } from '../traffic/facts';
import type { Workspace } from '../workspace/workspace';

/** For a model with no published limit: the smallest window of any current Claude model. */
const DEFAULT_CONTEXT_TOKENS = 200_000;

/** The skills that do, in this variant, the work of the skills and subagents that a task names. */
function skillsMeant(variant: Variant, skills: string[] = [], agents: string[] = []): string[] {
  const nodes = [
    ...skills.map((name) => {
      const [skill] = skillsNamed(variant.project, name);
      return skill ? `skill:${skill.callName}` : routeTarget(variant, 'skill', name);
    }),
    ...agents.map((name) => routeTarget(variant, 'agent', name)),
  ];
  return nodes.filter((node) => node.startsWith('skill:')).map(nodeName);
}

function taskRuns(variant: Variant, { task: { checks }, skill }: TaskEntry, runs: TaskRuns['runs'] = []): TaskRuns {
  return {
    owner: skill,
    expects: skillsMeant(variant, checks.skills, checks.agents),
    forbids: skillsMeant(variant, checks.forbidden_skills, checks.forbidden_agents),
    runs,
  };
}

export function describeLibrary(workspace: Workspace, variant: Variant): LibraryView {
  const problems: Problem[] = [];
  function orElse<Value>(read: () => Value, fallback: Value): Value {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof LoopfoldError)) throw error;
      if (!problems.some(({ code }) => code === error.problem.code)) problems.push(error.problem);
      return fallback;
    }
  }

  const suite = orElse(() => workspace.taskFiles.suite(variant.project), null);
  const board = new Scoreboard(workspace, suite ?? []);
  const measured = orElse(() => {
    const standings = new Standings(board);
    const last = workspace.store.exists ? chainOf(variant).findLast((own) => hasRuns(standings.of(own).after)) : null;
    return last && standings.of(last);
  }, null);
  const run = measured?.after.variant ?? variant;
  const library = examineLibrary(variant.project, {
    tasks: (suite ?? []).map((entry) => taskRuns(variant, entry, measured?.after.runs.get(entry.task.id))),
    traffic: orElse(() => readTrafficFacts(workspace), []),
    seenBy: { runs: run.project, traffic: workspace.baseline.project },
    servers: new Map([...(orElse(() => board.mcpTools(variant), null) ?? [])].map(([{ id }, tools]) => [id, tools])),
    contextTokens: publishedLimitsOf(board.sourceOf(variant).model).contextTokens ?? DEFAULT_CONTEXT_TOKENS,
  });
  return {
    ...library,
    // Tasks that cannot be read may well test these skills.
    findings: library.findings.filter(({ kind }) => suite !== null || kind !== 'untested'),
    variant: variant.id,
    figures: measured
      ? { variant: run.id, title: run.title, source: measured.source, stale: measured.stale || run !== variant }
      : null,
    untrusted: trustOf(workspace, [variant], { tasks: [] }).filter(({ trusted }) => !trusted),
    problems,
  };
}
