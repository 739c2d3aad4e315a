import { writeFileSync } from 'atomically';
import { join } from 'node:path';
import { z } from 'zod';
import { type Step, stepSchema } from '../../core/changes/plan';
import { mask, type Secret } from '../../core/project/secrets';
import type { FileEdit } from '../../core/project/tree';
import type { ProjectRecord } from '../settings/project-record';
import { parseStored, renderStored, textIfPresent } from '../stored-json';
import { STATE_FOLDER } from './state-folder';

const PLAN_PATH = `${STATE_FOLDER}/plan.json`;

/** `masked` lists the variables that stand for secrets in a step's patches. */
const storedStep = stepSchema.extend({ masked: z.array(z.string()).optional() });
const planSchema = z.object({
  changes: z
    .array(storedStep)
    .refine((steps) => new Set(steps.map(({ id }) => id)).size === steps.length, 'two changes have the same id')
    .default([]),
});

function withPatches(step: Step, rewrite: (patch: string) => string): Step {
  if (step.change.kind !== 'edit') return step;
  return {
    ...step,
    change: { ...step.change, files: step.change.files.map((file) => ({ ...file, patch: rewrite(file.patch) })) },
  };
}

/** The plan as it is stored: readable, worth committing, and free of secrets. */
export class PlanFile {
  private readonly dir: string;
  private readonly record: ProjectRecord;

  constructor(dir: string, record: ProjectRecord) {
    this.dir = dir;
    this.record = record;
  }

  text(): string | null {
    return textIfPresent(join(this.dir, PLAN_PATH));
  }

  /** A secret gets its value from the project's own files, or from the user who typed it. */
  parse(text: string | null, projectSecrets: readonly Secret[]): Step[] {
    return parseStored(join(this.dir, PLAN_PATH), text, planSchema).changes.map(({ masked = [], ...step }) => {
      const valueOf = (variable: string): string | undefined =>
        this.record.read().secrets[`${step.id} ${variable}`] ??
        projectSecrets.find((secret) => secret.variable === variable)?.value;
      return withPatches(step, (patch) =>
        patch.replace(
          /\$\{(\w+)\}/g,
          (placeholder, variable: string) => (masked.includes(variable) && valueOf(variable)) || placeholder,
        ),
      );
    });
  }

  editFor(steps: readonly Step[], known: readonly Secret[]): FileEdit & { after: string } {
    // A secret that has left the project's files may still be in a patch.
    const remembered = Object.entries(this.record.read().secrets).map(([key, value]) => ({
      value,
      variable: key.split(' ')[1] ?? '',
      server: '',
    }));
    const secrets = [...new Map([...remembered, ...known].map((secret) => [secret.value, secret])).values()];
    const changes = steps.map((step) => {
      const hidden = secrets.filter(
        (secret) => JSON.stringify(withPatches(step, (patch) => mask(patch, [secret]))) !== JSON.stringify(step),
      );
      if (hidden.length === 0) return step;
      this.record.update((content) => {
        for (const { variable, value } of hidden) content.secrets[`${step.id} ${variable}`] = value;
      });
      return { ...withPatches(step, (patch) => mask(patch, hidden)), masked: hidden.map(({ variable }) => variable) };
    });
    return { path: PLAN_PATH, before: this.text(), after: renderStored({ changes }) };
  }

  write(steps: readonly Step[], secrets: readonly Secret[]): string {
    const { after } = this.editFor(steps, secrets);
    writeFileSync(join(this.dir, PLAN_PATH), after);
    return after;
  }
}
