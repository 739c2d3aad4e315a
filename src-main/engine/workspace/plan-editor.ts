import type { ChangePreview, ChangeRequest } from '../../api/contract';
import { completeAsTool } from '../../core/changes/as-tool';
import type { BoundaryLine, Change } from '../../core/changes/change';
import { editFrom } from '../../core/changes/edit';
import { completeMakeTools } from '../../core/changes/make-tools/make-tools';
import { completeMerge } from '../../core/changes/merge/merge';
import { newStepId, runChange, type Step, type Variant } from '../../core/changes/plan';
import { currentRule, filesWithRule } from '../../core/changes/rules';
import { LoopfoldError } from '../../core/problem';
import { readProject } from '../../core/project/read-project';
import type { Project } from '../../core/project/types';
import type { Workspace } from './workspace';

function changeFor(project: Project, request: ChangeRequest): Change {
  if (request.kind === 'edit') return editFrom(project.tree, request.files, request.title);
  if (request.kind === 'merge') return completeMerge(project, request);
  if (request.kind === 'as-tool') return completeAsTool(request);
  return request.kind === 'make-tools' ? completeMakeTools(project, request) : request;
}

export function boundaryLine(variant: Variant, lineId: string): BoundaryLine {
  const line = variant.result?.boundary.find(({ id }) => id === lineId);
  if (line) return line;
  const lost = variant.result?.boundary.filter(({ rule }) => rule).map(({ id }) => id) ?? [];
  const nextStep =
    lost.length > 0 ? `Choose from: ${lost.join(', ')}.` : 'This change loses nothing that a rule could restore.';
  throw new LoopfoldError({
    code: 'unknown-line',
    message: `The report of ${variant.id} has no line "${lineId}".`,
    nextStep,
  });
}

/** Every alteration of the plan goes through here, so that each can be undone. */
export class PlanEditor {
  private readonly workspace: Workspace;
  private past: Step[][] = [];
  private future: Step[][] = [];
  /** The steps as this editor left them. History is void once anything else alters the plan. */
  private left: Step[];

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.left = workspace.steps;
  }

  get canUndo(): boolean {
    return this.history().past.length > 0 || this.workspace.steps.length > 0;
  }

  get canRedo(): boolean {
    return this.history().future.length > 0;
  }

  preview(request: ChangeRequest): ChangePreview {
    return this.prepare(request).preview;
  }

  add(request: ChangeRequest): ChangePreview {
    const { preview, variant, step } = this.prepare(request);
    this.commit([...this.workspace.steps, step], [variant]);
    return preview;
  }

  writeRule(variantId: string, lineId: string, wording?: string): ChangePreview {
    const { newest } = this.workspace;
    const variant = this.workspace.variant(variantId);
    const line = boundaryLine(variant, lineId);
    const rule = currentRule(line, variant, newest);
    if (!rule)
      throw new LoopfoldError({
        code: 'no-rule',
        message: 'This line has no rule to write.',
        nextStep: 'Edit the file yourself.',
      });
    const files = filesWithRule(newest.project, { ...rule, text: wording?.trim() || rule.text });
    const title = line.shortcut ? `Write the ${line.shortcut.agent} rule` : `Write the rule: ${line.title}`;
    return this.add({ kind: 'edit', title, files });
  }

  remove(id: string): void {
    const step = this.stepOf(id);
    this.commit(this.workspace.steps.filter((other) => other !== step));
  }

  move(id: string, position: number): void {
    const step = this.stepOf(id);
    this.commit(this.workspace.steps.filter((other) => other !== step).toSpliced(Math.max(0, position), 0, step));
  }

  accept(id: string, accepted: boolean): void {
    const step = this.stepOf(id);
    this.commit(
      this.workspace.steps.map((other) => (other === step ? { ...step, accepted: accepted || undefined } : other)),
    );
  }

  /** With no history, as after a restart, it takes back the last change. */
  undo(): void {
    if (!this.canUndo) return;
    const { steps } = this.workspace;
    this.save(this.past.at(-1) ?? steps.slice(0, -1));
    this.past.pop();
    this.future.push(steps);
  }

  redo(): void {
    const { steps } = this.workspace;
    const next = this.history().future.at(-1);
    if (!next) return;
    this.save(next);
    this.future.pop();
    this.past.push(steps);
  }

  private history(): { past: Step[][]; future: Step[][] } {
    if (this.left !== this.workspace.steps) [this.past, this.future, this.left] = [[], [], this.workspace.steps];
    return { past: this.past, future: this.future };
  }

  private stepOf(id: string): Step {
    const { step } = this.workspace.variant(id);
    if (step) return step;
    throw new LoopfoldError({
      code: 'baseline',
      message: 'The baseline is not a change.',
      nextStep: 'Name one of the plan’s changes.',
    });
  }

  private prepare(request: ChangeRequest): { preview: ChangePreview; variant: Variant; step: Step } {
    const { newest: previous, steps } = this.workspace;
    const change = changeFor(previous.project, request);
    const result = runChange(previous.project, change);
    const { title, edits, boundary, toolsGained, followUp = null } = result;
    const step = { id: newStepId(title, steps), change };
    return {
      step,
      variant: { id: step.id, title, project: readProject(result.tree), previous, step, result, problem: null },
      preview: { variant: step.id, title, edits, boundary, toolsGained, followUp, change },
    };
  }

  private commit(steps: Step[], known?: Variant[]): void {
    const { past } = this.history();
    const old = this.workspace.steps;
    this.save(steps, known);
    past.push(old);
    this.future = [];
  }

  private save(steps: Step[], known?: Variant[]): void {
    this.workspace.savePlan(steps, known);
    this.left = steps;
  }
}
