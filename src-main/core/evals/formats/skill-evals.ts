import { z } from 'zod';
import { joinPath } from '../../project/tree';
import type { Task } from '../task';
import { badTask, parseTask } from './reading';

const texts = z.array(z.string()).default([]);
const evalsSchema = z.object({
  skill_name: z.string().optional(),
  evals: z.array(
    z.object({
      id: z.union([z.number(), z.string()]).optional(),
      prompt: z.string(),
      expected_output: z.string().optional(),
      files: texts,
      expectations: texts,
      assertions: texts,
    }),
  ),
});
const triggersSchema = z.array(z.object({ query: z.string(), should_trigger: z.boolean() }));

/** The skill that a file lies in, where it lies in one. */
export interface SkillHome {
  name: string;
  folder: string;
}

function parsed<Schema extends z.ZodType>(schema: Schema, value: unknown, file: string): z.output<Schema> {
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  return issue
    ? badTask({ file }, `\`${issue.path.join('.')}\` is invalid: ${issue.message}.`, 'Correct that entry.')
    : (data as z.output<Schema>);
}

function idPrefix(name: string): string {
  return name.replace(/[^\p{L}\p{N}_.-]+/gu, '-');
}

/** A skill's `evals/evals.json`. Each expectation becomes a rubric for the judge. */
export function readSkillEvals(value: unknown, file: string, skill?: SkillHome): Task[] {
  const { skill_name: written = 'skill', evals } = parsed(evalsSchema, value, file);
  const name = skill?.name ?? written;
  return evals.map(({ id, prompt, expected_output: output, files, expectations, assertions }, index) => {
    const rubrics = [...expectations, ...assertions];
    const paths = files.map((path) => joinPath(skill?.folder ?? '', path));
    const turn = paths.length > 0 ? `${prompt}\n\nFiles: ${paths.join(', ')}` : prompt;
    const judge = rubrics.length > 0 || !output ? rubrics : [`The outcome is: ${output}`];
    return parseTask(
      { id: `${idPrefix(name)}/${id ?? index + 1}`, turns: turn, tags: name, checks: { judge } },
      { file },
    );
  });
}

/** A trigger set: requests that should load the skill, and requests that should not. */
export function readTriggers(value: unknown, file: string, skill?: SkillHome): Task[] {
  if (!skill)
    return badTask(
      { file },
      'A trigger set does not say which skill it tests.',
      'Put it in that skill’s `evals` folder.',
    );
  return parsed(triggersSchema, value, file).map(({ query, should_trigger: shouldLoad }, index) => {
    const checks = { [shouldLoad ? 'skills' : 'forbidden_skills']: skill.name };
    return parseTask(
      { id: `${idPrefix(skill.name)}/trigger-${index + 1}`, turns: query, tags: [skill.name, 'trigger'], checks },
      { file },
    );
  });
}
