import { unique } from '../collections';
import { schemaFlaw } from '../json-schema';
import { isRecord } from '../project/frontmatter';

type Schema = Record<string, unknown>;

const COMBINATORS = ['allOf', 'anyOf', 'oneOf'];
const SCHEMA_MAPS = ['properties', 'patternProperties', '$defs', 'definitions'];
const SCHEMA_HOLDERS = [...COMBINATORS, 'items', 'prefixItems', 'additionalProperties', 'not', 'if', 'then', 'else'];
const PROPERTY_NAME = /^[\w.-]{1,64}$/;
const TYPE_NAMES: Record<string, string> = {
  int: 'integer',
  float: 'number',
  bool: 'boolean',
  str: 'string',
  dict: 'object',
  list: 'array',
};

/** Rewrites what older drafts and loose generators spell differently, into draft 2020-12. */
function modernised(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(modernised);
  if (!isRecord(value)) return value;
  const { $schema: _, ...schema } = value;
  if (Array.isArray(schema.items)) [schema.prefixItems, schema.items] = [schema.items, undefined];
  if (typeof schema.required === 'boolean') delete schema.required;
  if (schema.type === 'any') delete schema.type;
  else if (typeof schema.type === 'string') schema.type = TYPE_NAMES[schema.type] ?? schema.type.toLowerCase();
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const)
    if (typeof schema[flag] === 'boolean')
      Object.assign(schema, schema[flag] ? { [flag]: schema[bound], [bound]: undefined } : { [flag]: undefined });
  const entries = Object.entries(schema).map(([key, inner]): [string, unknown] => {
    if (SCHEMA_HOLDERS.includes(key)) return [key, modernised(inner)];
    if (!SCHEMA_MAPS.includes(key) || !isRecord(inner)) return [key, inner];
    return [key, Object.fromEntries(Object.entries(inner).map(([name, part]) => [name, modernised(part)]))];
  });
  return Object.fromEntries(entries.filter(([, inner]) => inner !== undefined));
}

function resolved(root: Schema, part: Schema): Schema {
  const [, place = '', name = ''] =
    /^#\/(\$defs|definitions)\/(.+)$/.exec(typeof part.$ref === 'string' ? part.$ref : '') ?? [];
  const target = isRecord(root[place]) ? root[place][name] : undefined;
  const { $ref: _, ...rest } = part;
  return isRecord(target) ? { ...rest, ...target } : part;
}

/** The API takes no combinator at the top, so the branches become one object that admits them all. */
function flattened(root: Schema): Schema {
  const schema = resolved(root, root);
  const groups = COMBINATORS.map((key) =>
    [schema[key]]
      .flat()
      .filter(isRecord)
      .map((branch) => resolved(root, branch)),
  );
  if (groups.flat().length === 0) return schema;
  const requiredBy = ({ required }: Schema): unknown[] => (Array.isArray(required) ? required : []);
  const [always = [], ...choices] = groups;
  const inEvery = choices.flatMap((branches) =>
    branches.flatMap(requiredBy).filter((name) => branches.every((branch) => requiredBy(branch).includes(name))),
  );
  const properties = new Map<string, string[]>();
  for (const branch of [schema, ...groups.flat()])
    for (const [name, part] of Object.entries(isRecord(branch.properties) ? branch.properties : {}))
      properties.set(name, unique([...(properties.get(name) ?? []), JSON.stringify(part)]));
  const merged = [...properties].map(([name, forms]) => [
    name,
    JSON.parse(forms.length > 1 ? `{"anyOf":[${forms.join()}]}` : (forms[0] as string)) as unknown,
  ]);
  return {
    ...Object.fromEntries(Object.entries(schema).filter(([key]) => !COMBINATORS.includes(key))),
    properties: Object.fromEntries(merged),
    required: unique([...[schema, ...always].flatMap(requiredBy), ...inEvery]),
  };
}

/** A tool's input schema as the Messages API takes it, or why there can be none. */
export function schemaForApi(given: unknown): { schema: Schema; leftOut?: string } {
  const schema: Schema = { type: 'object', ...flattened(modernised(isRecord(given) ? given : {}) as Schema) };
  const oddName = Object.keys(isRecord(schema.properties) ? schema.properties : {}).find(
    (name) => !PROPERTY_NAME.test(name),
  );
  if (![schema.type].flat().includes('object')) return { schema: {}, leftOut: 'its input is not an object' };
  if (oddName !== undefined) return { schema: {}, leftOut: `the API does not accept the argument name "${oddName}"` };
  const flaw = schemaFlaw(schema);
  return flaw ? { schema: {}, leftOut: `its schema is invalid (${flaw})` } : { schema: { ...schema, type: 'object' } };
}
