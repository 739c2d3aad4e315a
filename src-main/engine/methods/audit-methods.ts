import type { AuditApi, AuditView, AutopilotEstimate, AutopilotOptions, AutopilotState } from '../../api/contract';
import { LoopfoldError } from '../../core/problem';
import { describeAudit, describeForecast } from '../audit/audit';
import { Autopilot, FIRST_REPEATS } from '../audit/autopilot';
import { exportMethods } from './export-methods';
import { masked } from './masked';
import {
  type MethodContext,
  type OpenProject,
  refuseWhileRunning,
  standingsFor,
  viewWithFigures,
} from './open-project';
import { planMethods } from './plan-methods';
import { runMethods } from './run-methods';

/** What a harmless change takes on its own side. The other side is the change before it. */
const RUNS_PER_TASK_AND_CHANGE = 6;

/** A context that refuses to go on once another project has been opened. */
function tiedTo(project: OpenProject, context: MethodContext): MethodContext {
  const tied = (get: () => OpenProject) => (): OpenProject => {
    if (context.current() === project) return get();
    throw new LoopfoldError({
      code: 'project-closed',
      message: 'The project was closed while Autopilot was working on it.',
      nextStep: 'Open it and start Autopilot again: finished runs are kept.',
    });
  };
  return { ...context, current: tied(context.current), refreshed: tied(context.refreshed) };
}

export function auditMethods(context: MethodContext): AuditApi {
  const { current, refreshed, events } = context;
  const flights = new WeakMap<OpenProject, { pilot: Autopilot; ended: Promise<unknown>; isFlying: boolean }>();

  function auditWith({ workspace }: OpenProject, options: AutopilotOptions): AuditView {
    return describeAudit(standingsFor(workspace, workspace.newest, options), workspace.newest);
  }

  async function estimateAutopilot(options: AutopilotOptions): Promise<AutopilotEstimate> {
    const { source, tasks, runs, costUsd, maxCostUsd, untrusted } = await runMethods(context).estimateRun({
      ...options,
      mode: 'eval',
      repeats: FIRST_REPEATS,
      fresh: true,
    });
    const { suggestions, agents, source: measuredOn } = auditWith(current(), options);
    const untested = new Set(agents.flatMap((agent) => (measuredOn && agent.tasks === 0 ? [agent.name] : [])));
    const changes = suggestions.filter(
      ({ kind, agents: names }) => kind !== 'remove-unused' && !names.some((name) => untested.has(name)),
    ).length;
    const total = runs + changes * tasks * RUNS_PER_TASK_AND_CHANGE;
    return { source, changes, runs: total, costUsd: costUsd && (costUsd * total) / runs, maxCostUsd, untrusted };
  }

  async function runAutopilot(options: AutopilotOptions): Promise<AutopilotState> {
    const project = refreshed();
    const { source, maxCostUsd } = await estimateAutopilot(options);
    refuseWhileRunning(project);
    if (flights.get(project)?.isFlying)
      throw new LoopfoldError({
        code: 'busy',
        message: 'Autopilot is already working.',
        nextStep: 'Wait for it, or stop it.',
      });
    const tied = tiedTo(project, context);
    const controls = {
      ...planMethods(tied),
      ...runMethods(tied),
      ...exportMethods(tied),
      audit: () => auditWith(tied.current(), options),
      show: (state: AutopilotState) => events.activity({ topic: 'autopilot', state: structuredClone(state) }),
    };
    const pilot = new Autopilot(project.workspace, controls, { ...options, maxCostUsd }, source);
    const outcome = pilot.fly().finally(() => {
      flights.get(project)!.isFlying = false;
      events.activity({ topic: 'autopilot', state: null });
      events.changed();
    });
    flights.set(project, { pilot, ended: outcome.catch(() => {}), isFlying: true });
    return outcome;
  }

  return {
    async getAudit(id) {
      const { workspace } = current();
      return masked(
        workspace,
        viewWithFigures(workspace, workspace.newest, (standings) => describeAudit(standings, workspace.variant(id))),
      );
    },
    async getForecast(id) {
      const { workspace } = current();
      return viewWithFigures(workspace, workspace.newest, (standings) =>
        describeForecast(standings, workspace.variant(id)),
      );
    },
    estimateAutopilot,
    runAutopilot,
    async stopAutopilot() {
      const flight = flights.get(current());
      if (flight?.isFlying) await Promise.all([flight.pilot.stop(), flight.ended]);
    },
    getAutopilot: async () => flights.get(current())?.pilot.state ?? null,
  };
}
