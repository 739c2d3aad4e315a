// The JSON Schemas of the files that people edit, derived from the readers' own.
import { z } from 'zod';
import { taskSchema } from '../src-main/core/evals/task';
import { loopSettingsSchema } from '../src-main/core/loop/settings';
import { manifestSchema } from '../src-main/core/project/manifest';

const version = z.literal(1).optional();

/** The readers take one item for a list, and a name for an object. They do so in a step that a schema cannot show. */
function allowShorthand({
  zodSchema,
  jsonSchema,
}: {
  zodSchema: z.core.$ZodTypes;
  jsonSchema: z.core.JSONSchema.BaseSchema;
}): void {
  if (!(zodSchema instanceof z.ZodPipe && zodSchema.in instanceof z.ZodTransform) || !jsonSchema.type) return;
  const written = { ...jsonSchema };
  for (const key of Object.keys(written)) delete jsonSchema[key];
  jsonSchema.anyOf = [
    written,
    written.type === 'array' ? (written.items as z.core.JSONSchema.BaseSchema) : { type: 'string' },
  ];
}

function describe(title: string, schema: z.ZodType): object {
  return { title, ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7', override: allowShorthand }) };
}

export const SCHEMAS = {
  tasks: describe('Loopfold tasks', z.strictObject({ version, tasks: z.array(taskSchema) })),
  settings: describe('Loopfold project settings', loopSettingsSchema.extend({ version })),
  manifest: describe('Loopfold manifest', manifestSchema),
};
