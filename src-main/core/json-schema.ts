import Ajv, { type ValidateFunction } from 'ajv';
import Ajv2020 from 'ajv/dist/2020';
import { memoize } from './memoize';

const OPTIONS = { strict: false, validateFormats: false, addUsedSchema: false, logger: false } as const;

/** Throws for an invalid schema. */
export const compileSchema = memoize(({ $schema, ...schema }: Record<string, unknown>): ValidateFunction => {
  const isOldDraft = typeof $schema === 'string' && $schema.includes('draft-0');
  return new (isOldDraft ? Ajv : Ajv2020)(OPTIONS).compile(schema);
});

/** What is wrong with a value, or null. */
export function schemaFault(schema: Record<string, unknown>, value: unknown): string | null {
  const validate = compileSchema(schema);
  if (validate(value)) return null;
  return (validate.errors ?? [])
    .map(({ instancePath, message }) => `${instancePath.slice(1)} ${message}`.trim())
    .join('; ');
}
