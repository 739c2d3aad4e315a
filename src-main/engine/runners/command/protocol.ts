import { z } from 'zod';
import type { Task } from '../../../core/evals/task';
import type { RunSetup } from '../../../core/loop/run-state';
import { modelOf } from '../../../core/loop/pricing';
import { expandSkill } from '../../../core/loop/skill-text';
import { callableAgents, canUse } from '../../../core/project/access';
import { isRecord } from '../../../core/project/frontmatter';
import type { Agent } from '../../../core/project/types';
import { shorten, withoutBom } from '../../../core/text';
import { CallFailed } from '../../models/api-errors';

export const PROTOCOL_VERSION = 1;

const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('reply'), text: z.string() }),
  z.object({
    type: z.literal('tool'),
    name: z.string().min(1),
    input: z.record(z.string(), z.unknown()).default({}),
    result: z.unknown().optional(),
    is_error: z.boolean().default(false),
    is_action: z.boolean().optional(),
  }),
  z.object({ type: z.literal('skill'), name: z.string().min(1) }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);
const TYPES: unknown[] = lineSchema.options.map(({ shape }) => shape.type.value);

export type ProgramLine = z.output<typeof lineSchema>;

/** Null for anything that is not meant for us, such as a log line. */
export function parseLine(line: string): ProgramLine | null {
  let value: unknown;
  try {
    value = JSON.parse(withoutBom(line));
  } catch {
    return null;
  }
  if (!isRecord(value) || !TYPES.includes(value.type)) return null;
  const { data, error } = lineSchema.safeParse(value);
  if (data) return data;
  const [issue] = error.issues;
  throw new CallFailed(
    `The program wrote a line whose ${issue?.path.join('.')} is wrong (${issue?.message}): ${shorten(line, 200)}`,
  );
}

/** The first line that a program reads. It holds the variant as read, so that a program needs no parser of its own. */
export function startLine({ project, model }: RunSetup, { customer, time, fixtures }: Task, repeat: number): object {
  const describe = (agent: Agent | null): object => ({
    prompt: agent?.body.trim() ?? '',
    model: agent && agent !== project.mainAgent ? modelOf(agent, model) : model,
    tools: project.tools.filter(({ name }) => canUse(project, agent, name)).map(({ name }) => name),
  });
  return {
    type: 'start',
    version: PROTOCOL_VERSION,
    repeat,
    customer: customer ?? null,
    time: time ?? null,
    fixtures,
    main: describe(project.mainAgent),
    agents: [...callableAgents(project)].map(([name, agent]) => ({
      name,
      description: agent.description,
      ...describe(agent),
    })),
    skills: project.skills.map((skill) => ({
      name: skill.callName,
      description: skill.description,
      text: expandSkill(skill),
    })),
    tools: project.tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: inputSchema,
    })),
  };
}
