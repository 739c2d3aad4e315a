import { baselineOf, replay, type Step, type Variant } from '../../core/changes/plan';
import { secretsOf } from '../../core/changes/variant-secrets';
import { LoopfoldError } from '../../core/problem';
import type { Secret } from '../../core/project/secrets';
import { listNames } from '../../core/text';
import { recoverInterrupted } from '../apply/apply';
import { ProjectRecord } from '../settings/project-record';
import type { UserSettings } from '../settings/user-settings';
import { RunStore } from '../store/run-store';
import { withLock } from './lock';
import { PlanFile } from './plan-file';
import { isSample } from './sample';
import { resolveFolder, scanFolder } from './scan';
import { TaskFiles } from './task-files';
import { scanUserDefinitions } from './user-definitions';

/** An open project: its files, its plan, and the variants that follow from the two. */
export class Workspace {
  readonly dir: string;
  readonly user: UserSettings;
  readonly record: ProjectRecord;
  readonly planFile: PlanFile;
  readonly taskFiles: TaskFiles;
  readonly store: RunStore;
  readonly isSample: boolean;
  /** What was done about an Apply that was cut short. */
  readonly recovery: string | null;
  /** Whether the next refresh also reads the user's own definitions. */
  includesUser = false;
  baseline: Variant;
  steps: Step[] = [];
  /** The baseline comes first. */
  variants: Variant[] = [];
  private planText: string | null = null;

  constructor(dir: string, user: UserSettings, resourcesDir: string) {
    this.dir = resolveFolder(dir);
    this.user = user;
    this.record = new ProjectRecord(user.home, this.dir);
    this.planFile = new PlanFile(this.dir, this.record);
    this.taskFiles = new TaskFiles(this.dir);
    this.store = new RunStore(this.dir);
    this.recovery = recoverInterrupted(this.dir);
    this.baseline = baselineOf(scanFolder(this.dir));
    this.isSample = isSample(this.baseline.project.tree, resourcesDir);
    this.replayPlan();
  }

  get newest(): Variant {
    return this.variants.at(-1) ?? this.baseline;
  }

  get secrets(): Secret[] {
    return secretsOf(this.newest);
  }

  /** Catches up with the disk. The plan replays on whatever is there now. */
  refresh(): void {
    const known = this.baseline.project.tree;
    const tree = scanFolder(this.dir, known);
    const user = this.includesUser ? scanUserDefinitions(this.user.env, known.user) : undefined;
    if (tree !== known || user !== known.user) this.baseline = baselineOf({ ...tree, user });
    this.replayPlan();
  }

  /** The newest, unless one is named. */
  variant(id?: string): Variant {
    const variant = id === undefined ? this.newest : this.variants.find((candidate) => candidate.id === id);
    if (variant) return variant;
    const nextStep = `Choose from ${listNames(
      this.variants.map((candidate) => candidate.id),
      20,
    )}.`;
    throw new LoopfoldError({ code: 'unknown-variant', message: `The plan has no variant "${id}".`, nextStep });
  }

  /** `known` are variants that the caller has already worked out. */
  savePlan(steps: Step[], known: Variant[] = []): void {
    const variants = replay(this.baseline, steps, [...known, ...this.variants]);
    const secrets = [...this.secrets, ...secretsOf(variants.at(-1) ?? this.baseline)];
    this.planText = withLock(this.dir, () => {
      if (this.planFile.text() === this.planText) return this.planFile.write(steps, secrets);
      this.replayPlan();
      const message = 'Another Loopfold process changed the plan at the same moment.';
      throw new LoopfoldError({ code: 'plan-changed', message, nextStep: 'Make the change again.' });
    });
    this.steps = steps;
    this.variants = variants;
  }

  private replayPlan(): void {
    const text = this.planFile.text();
    if (text !== this.planText) this.steps = this.planFile.parse(text, secretsOf(this.baseline));
    this.planText = text;
    this.variants = replay(this.baseline, this.steps, this.variants);
  }
}
