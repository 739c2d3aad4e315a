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
    .map(({ instancePath, message, params }) => {
      const { allowedValues, allowedValue, additionalProperty } = params as Record<string, unknown>;
      const detail = allowedValues ?? allowedValue ?? additionalProperty;
      return `${instancePath.slice(1)} ${message}${detail === undefined ? '' : ` (${JSON.stringify(detail)})`}`.trim();
    })
    .join('; ');
}

let metaValidator: Ajv2020 | undefined;

/** What keeps a schema from being valid in draft 2020-12, or null. */
export function schemaFlaw(schema: Record<string, unknown>): string | null {
  metaValidator ??= new Ajv2020(OPTIONS);
  return metaValidator.validateSchema(schema) === true
    ? null
    : metaValidator.errorsText(metaValidator.errors?.slice(0, 1), { dataVar: '' });
}
