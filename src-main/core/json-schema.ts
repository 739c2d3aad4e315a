import Ajv, { type ValidateFunction } from 'ajv';
import Ajv2020 from 'ajv/dist/2020';
import { memoize } from './memoize';

type Schema = Record<string, unknown>;

// Checking a schema first compiles its draft's own, which takes far longer than a turn. So it is done only on request.
const OPTIONS = {
  strict: false,
  validateFormats: false,
  validateSchema: false,
  addUsedSchema: false,
  logger: false,
} as const;

const draftOf = ({ $schema }: Schema): typeof Ajv =>
  typeof $schema === 'string' && $schema.includes('draft-0') ? Ajv : Ajv2020;
const checkerOf = memoize((Draft: typeof Ajv) => new Draft(OPTIONS));
const validatorOf = memoize((schema: Schema): ValidateFunction =>
  new (draftOf(schema))(OPTIONS).compile({ ...schema, $schema: undefined }),
);

/** What makes a schema invalid in its draft, which is 2020-12 unless it names an older one. Null where nothing does. */
export function schemaFlaw(schema: Schema): string | null {
  const checker = checkerOf(draftOf(schema));
  if (checker.validateSchema({ ...schema, $schema: undefined }) === true) return null;
  return checker.errorsText(checker.errors?.slice(0, 1), { dataVar: '' }).trim();
}

/** Throws for an invalid schema. */
export function compileSchema(schema: Schema): ValidateFunction {
  const flaw = schemaFlaw(schema);
  if (flaw) throw new Error(`schema is invalid: ${flaw}`);
  return validatorOf(schema);
}

/** What is wrong with a value, or null. */
export function schemaFault(schema: Record<string, unknown>, value: unknown): string | null {
  const validate = validatorOf(schema);
  if (validate(value)) return null;
  return (validate.errors ?? [])
    .map(({ instancePath, message, params }) => {
      const { allowedValues, allowedValue, additionalProperty } = params as Record<string, unknown>;
      const detail = allowedValues ?? allowedValue ?? additionalProperty;
      return `${instancePath.slice(1)} ${message}${detail === undefined ? '' : ` (${JSON.stringify(detail)})`}`.trim();
    })
    .join('; ');
}
