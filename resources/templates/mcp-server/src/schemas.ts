import { fromJsonSchema, type JsonSchemaType, type StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { type Inputs, type InputSchema, type Operation, Refusal } from './types.ts';

function compile(schema: InputSchema): StandardSchemaWithJSON<Inputs, Inputs> {
  return fromJsonSchema<Inputs>({ type: 'object', ...schema, additionalProperties: false } as JsonSchemaType);
}

export function usageOf({ inputs: { properties, required } }: Operation): string {
  const names = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
  return `(${names.join(', ')})`;
}

/** A tool of several operations takes `operation` and the inputs of them all. */
export function toolSchema(operations: Map<string, Operation>): StandardSchemaWithJSON<Inputs, Inputs> {
  const schemas = [...operations.values()].map(({ inputs }) => inputs);
  if (schemas.length === 1 && schemas[0]) return compile(schemas[0]);
  const properties = new Map<string, Record<string, unknown>>();
  for (const [name, schema] of schemas.flatMap((inputs) => Object.entries(inputs.properties))) {
    const other = properties.get(name) ?? schema;
    properties.set(name, JSON.stringify(other) === JSON.stringify(schema) ? schema : { anyOf: [other, schema] });
  }
  return compile({
    properties: { operation: { type: 'string', enum: [...operations.keys()] }, ...Object.fromEntries(properties) },
    required: ['operation'],
  });
}

/** Checks the inputs against their own operation, and adds its defaults. */
export async function validInputs(id: string, operation: Operation, given: Inputs): Promise<Inputs> {
  const { issues } = await compile(operation.inputs)['~standard'].validate(given);
  if (issues) {
    const faults = issues.map(({ message }) => message).join('; ');
    throw new Refusal(`Invalid input: ${faults}. Call again as ${id}${usageOf(operation)}.`);
  }
  const defaults = Object.entries(operation.inputs.properties).filter(([, schema]) => schema.default !== undefined);
  return { ...Object.fromEntries(defaults.map(([name, schema]) => [name, schema.default])), ...given };
}
