import { basename, join } from 'node:path';
import type {
  Api,
  AuditView,
  AutopilotEntry,
  AutopilotOptions,
  AutopilotState,
  Evaluation,
  FigureSource,
  RunOptions,
  Suggestion,
} from '../../api/contract';
import { BASELINE } from '../../core/changes/baseline';
import type { KeepReason } from '../../core/changes/change';
import { sumKnown } from '../../core/collections';
import { LoopfoldError } from '../../core/problem';
import { listNames, slugOf } from '../../core/text';
import type { Workspace } from '../workspace/workspace';
import { recordTrial, stepsOnTrial } from './trial-record';

export type Controls = Pick<Api, 'addChange' | 'writeRule' | 'removeChange' | 'run' | 'cancelRun' | 'exportVariant'> & {
  audit(): AuditView;
  show(state: AutopilotState): void;
};

/** Every check starts with this many runs of each task, so none of the first eval is wasted. */
export const FIRST_REPEATS = 2;
/** A fold that is worse and also multiplies the input by this much is put down to what the agent reads. */
const BLOATED_INPUT = 2;

class Stopped extends Error {}

function sentence({ headline, detail }: Evaluation): string {
  return `${headline}. ${detail}`.trim();
}

function reasonToStay({ before, after }: Evaluation): KeepReason {
  return (after?.inputTokens ?? 0) > BLOATED_INPUT * (before?.inputTokens ?? Infinity)
    ? 'context-bloat'
    : 'tool-confusion';
}

/** Works down the suggestions under one cap. It leaves in the plan only what held, and never writes to the project's files. */
export class Autopilot {
  readonly state: AutopilotState;
  private readonly workspace: Workspace;
  private readonly controls: Controls;
  private readonly options: AutopilotOptions & { maxCostUsd: number };
  private readonly tried = new Set<string>();
  private spentTokens = 0;
  /** The last step that this knows of. Another one there means that someone else is editing the plan. */
  private tip = BASELINE;

  constructor(workspace: Workspace, controls: Controls, options: Autopilot['options'], source: FigureSource) {
    this.workspace = workspace;
    this.controls = controls;
    this.options = options;
    this.state = { entries: [], current: null, spentUsd: 0, source, stopped: null, final: null, report: null };
  }

  async stop(): Promise<void> {
    this.state.stopped = 'cancelled';
    await this.controls.cancelRun();
  }

  async fly(): Promise<AutopilotState> {
    await this.takeOutTrial();
    try {
      await this.establishStart();
      for (let next = this.next(); next; next = this.next())
        this.state.entries.push({ title: next.title, ...(await this.attempt(next)) });
      await this.conclude();
    } catch (error) {
      if (!(error instanceof Stopped) && !this.state.stopped) throw error;
    } finally {
      this.state.current = null;
      await this.takeOutTrial();
    }
    return this.state;
  }

  private next(): Suggestion | undefined {
    const next = this.controls.audit().suggestions.find(({ id }) => !this.tried.has(id));
    if (next) this.tried.add(next.id);
    return next;
  }

  private announce(current: string): void {
    this.state.current = current;
    this.controls.show(this.state);
  }

  private async run(options: Pick<RunOptions, 'mode' | 'against' | 'repeats'>): Promise<Evaluation> {
    const { report: _, maxCostUsd, maxTokens, ...shared } = this.options;
    if (this.state.stopped) throw new Stopped();
    const outcome = await this.controls.run({
      ...shared,
      ...options,
      variant: this.tip,
      maxCostUsd: Math.max(0, maxCostUsd - (this.state.spentUsd ?? 0)),
      maxTokens: maxTokens && Math.max(0, maxTokens - this.spentTokens),
    });
    this.state.spentUsd = sumKnown([this.state.spentUsd, outcome.spentUsd]);
    this.spentTokens += outcome.spentTokens;
    this.state.stopped ??= outcome.stopped;
    if (this.state.stopped) throw new Stopped();
    return outcome.evaluation;
  }

  /** Runs show which subagents earn their place, and a change can only be judged on top of one that held. */
  private async establishStart(): Promise<void> {
    const { step, title } = this.workspace.newest;
    const needsCheck = step !== null && !step.accepted;
    this.announce(needsCheck ? `Checking ${title}` : 'Measuring each subagent');
    const start = await this.run(needsCheck ? { mode: 'check' } : { mode: 'eval', repeats: FIRST_REPEATS });
    if (!needsCheck || start.verdict === 'holds') return;
    throw new LoopfoldError({
      code: 'plan-does-not-hold',
      message: `Autopilot cannot build on “${title}”, which is ${start.verdict}: ${start.headline}.`,
      nextStep: `Mend, remove or accept ${step.id}, then start again.`,
    });
  }

  private async add(make: () => Promise<{ variant: string }>): Promise<string> {
    if (this.workspace.newest.id !== this.tip) {
      const message = 'The plan was changed while Autopilot was working on it.';
      throw new LoopfoldError({
        code: 'plan-changed',
        message,
        nextStep: 'Start Autopilot again: finished runs are kept.',
      });
    }
    this.tip = (await make()).variant;
    recordTrial(this.workspace.dir, [...stepsOnTrial(this.workspace.dir), this.tip]);
    return this.tip;
  }

  private async takeOutTrial(): Promise<void> {
    const { dir } = this.workspace;
    for (const id of stepsOnTrial(dir).toReversed())
      if (this.workspace.steps.some((step) => step.id === id)) await this.controls.removeChange(id);
    recordTrial(dir, []);
    this.tip = this.workspace.newest.id;
  }

  private async keep(change: Suggestion['change']): Promise<void> {
    await this.add(() => this.controls.addChange(change));
    recordTrial(this.workspace.dir, []);
    // No file differs, so this makes no run. It lets the next change be checked against this one.
    await this.run({ mode: 'check' });
  }

  private async attempt({ kind, title, agents, evidence, change }: Suggestion): Promise<Omit<AutopilotEntry, 'title'>> {
    if (kind === 'remove-unused')
      return {
        outcome: 'set-aside',
        detail: `${evidence.join(' ')} Autopilot never deletes a subagent: remove it yourself if you agree.`,
      };
    const audits = this.controls.audit().agents.filter(({ name }) => agents.includes(name));
    const untested = audits
      .filter(({ tasks, usage }) => !usage || (tasks === 0 && kind !== 'keep'))
      .map(({ name }) => name);
    if (untested.length > 0)
      return { outcome: 'set-aside', detail: `No run has reached ${listNames(untested)}. Add a task that does.` };

    this.announce(title);
    if (kind === 'keep') {
      await this.keep(change);
      return { outcome: 'kept', detail: evidence.join(' ') };
    }
    try {
      await this.add(() => this.controls.addChange(change));
    } catch (error) {
      if (!(error instanceof LoopfoldError) || error.problem.code === 'plan-changed') throw error;
      return { outcome: 'set-aside', detail: `${error.problem.message} ${error.problem.nextStep}` };
    }
    const first = await this.run({ mode: 'check' });
    const last = first.verdict === 'worse' ? await this.mend(first) : first;
    if (last.verdict === 'holds') {
      recordTrial(this.workspace.dir, []);
      return last === first
        ? { outcome: 'holds', detail: last.detail }
        : {
            outcome: 'mended',
            detail: `At first ${first.headline}. It holds with the boundary report’s rule written down.`,
          };
    }
    await this.takeOutTrial();
    if (last.verdict !== 'worse') return { outcome: 'set-aside', detail: `Unclear: ${sentence(last)}` };
    const detail = `Worse${last === first ? '' : ', even with the rule written down'}: ${sentence(last)}`;
    if (change.kind === 'fold')
      await this.keep({
        kind: 'keep',
        agent: change.agent,
        reason: reasonToStay(last),
        evidence: `Its fold was checked. ${detail}`,
      });
    return { outcome: 'stays', detail };
  }

  /** Tries one rule: the one that the traces point to, or else the first that the report offers. */
  private async mend(worse: Evaluation): Promise<Evaluation> {
    const { id, result, title } = this.workspace.variant(this.tip);
    const lineId =
      worse.fix?.variant === id
        ? worse.fix.lineId
        : result?.boundary.find(({ status, rule }) => status === 'lost' && rule)?.id;
    if (lineId === undefined) return worse;
    this.announce(`${title}, with its rule written down`);
    await this.add(() => this.controls.writeRule(id, lineId));
    return this.run({ mode: 'check' });
  }

  /** Small drops add up, so the whole plan is judged once more. */
  private async conclude(): Promise<void> {
    if (this.tip === BASELINE) return;
    this.announce('Checking the whole plan against the baseline');
    const { variant, verdict, headline, detail, before, after } = await this.run({ mode: 'check', against: BASELINE });
    this.state.final = {
      variant,
      verdict,
      headline,
      detail,
      before,
      after: after && { ...after, title: 'The whole plan' },
    };
    const { dir, user } = this.workspace;
    const name = `${slugOf(basename(dir)) || 'project'}-${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}.html`;
    this.state.report = (
      await this.controls.exportVariant({
        format: 'report',
        variant,
        out: this.options.report ?? join(user.home, 'reports', name),
      })
    ).out;
  }
}
