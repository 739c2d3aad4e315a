import type { FigureSource, RunOutcome } from '../../api/contract';
import type { Variant } from '../../core/changes/plan';
import { fallenTasks, type Finding, judgeComparison } from '../../core/evals/comparison';
import { markExtraRuns, type SideRuns } from '../../core/evals/figures';
import { memoize } from '../../core/memoize';
import type { SessionRecord } from '../store/run-store';
import { changesDigest, type Scoreboard } from './scoreboard';

/** How a variant stands: its runs, those of the variant that it is checked against, and what they show. */
export interface Standing {
  after: SideRuns;
  before: SideRuns | null;
  /** Null until a check has been made. */
  finding: Finding | null;
  /** The two sides are the same to the model. */
  isSameSetup: boolean;
  /** The runs were made with inputs that have changed since. */
  stale: boolean;
  source: FigureSource;
  checkedAt: string | null;
  stopped: RunOutcome['stopped'];
}

export function hasRuns({ runs }: SideRuns): boolean {
  return [...runs.values()].some(({ length }) => length > 0);
}

/** Nothing that a run could see differs, so no run is needed to know that it holds. */
export const SAME_SETUP: Finding = {
  verdict: 'holds',
  blindSpot: null,
  assessment: { verdict: 'holds', cause: null, tasks: [], wanted: [], rulesOutDrop: 0, runsToSettle: 0 },
};

/** Verdicts are worked out from stored runs each time, so an edited check changes them at no cost. */
export class Standings {
  readonly board: Scoreboard;
  readonly sessions: SessionRecord[];
  readonly of = memoize((variant: Variant): Standing => this.compute(variant));
  private readonly setupOf = memoize((variant: Variant): string =>
    this.board.workspace.store.exists ? this.board.setupKey(variant) : '',
  );

  constructor(board: Scoreboard) {
    this.board = board;
    this.sessions = board.workspace.store.sessions();
  }

  /** The last earlier variant that held or was accepted, or else the baseline. */
  referenceOf({ previous }: Variant): Variant | null {
    if (!previous?.previous || previous.step?.accepted) return previous;
    const { finding, stale } = this.of(previous);
    return finding?.verdict === 'holds' && !stale ? previous : this.referenceOf(previous);
  }

  private compute(variant: Variant): Standing {
    const reference = this.referenceOf(variant);
    const setup = this.setupOf(variant);
    const checkAgainst = (other: Variant | null): SessionRecord | undefined =>
      this.sessions.find(
        ({ sides: [first, second] }) => other && first?.setup === this.setupOf(other) && second?.setup === setup,
      );
    const { baseline } = this.board.workspace;
    const against = reference && !checkAgainst(reference) && checkAgainst(baseline) ? baseline : reference;
    const current = this.standing([variant, setup], against && [against, this.setupOf(against)], checkAgainst(against));
    if (hasRuns(current.after) || current.finding) return current;

    const changes = changesDigest(variant);
    const last = this.sessions.find(({ sides }) =>
      sides.some((side) => side.changes === changes && side.setup !== setup),
    );
    const [first, second] = last?.sides ?? [];
    if (!last || !first) return current;
    const earlier =
      second?.changes === changes
        ? this.board.workspace.variants.find((other) => other !== variant && changesDigest(other) === first.changes)
        : undefined;
    const old = this.standing(
      [variant, second?.changes === changes ? second.setup : first.setup],
      earlier ? [earlier, first.setup] : null,
      last,
    );
    return hasRuns(old.after) ? { ...old, stale: true, source: last.source } : current;
  }

  private standing(
    [variant, setup]: [Variant, string],
    earlier: [Variant, string] | null,
    check: SessionRecord | undefined,
  ): Standing {
    const after = this.board.side(variant, setup);
    const before = earlier && this.board.side(...earlier);
    const isSameSetup = earlier?.[1] === setup;
    const finding =
      !before || !check ? null : isSameSetup ? SAME_SETUP : judgeComparison({ tasks: this.board.tasks, before, after });
    const wasChecked = (key: string): boolean =>
      this.sessions.some(({ sides }) => sides.length > 1 && sides.some((side) => side.setup === key));
    return {
      after: wasChecked(setup) ? markExtraRuns(after, fallenTasks(finding)) : after,
      before: before && earlier && wasChecked(earlier[1]) ? markExtraRuns(before) : before,
      finding,
      isSameSetup,
      stale: false,
      source: this.board.sourceOf(variant),
      checkedAt: finding && (check?.at ?? null),
      stopped: check?.stopped ?? null,
    };
  }
}
