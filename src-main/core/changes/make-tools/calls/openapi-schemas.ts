import { isRecord } from '../../../project/frontmatter';
import { oneLine, shorten } from '../../../text';
import type { Schema } from './call';

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const BOUNDS = /^(m(in|ax)(imum|Length|Items)|exclusiveM(in|ax)imum)$/;
/** Deeper parts take any value. Models would not read them, and shared schemas multiply at each level. */
const DEEPEST = 4;

export function recordOf(value: unknown): Schema {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Follows local `$ref`s. One that leads nowhere, outside the file or round in a circle gives an empty object. */
export function follow(document: Schema, value: unknown, seen: string[] = []): Schema {
  const reference = recordOf(value).$ref;
  if (typeof reference !== 'string') return recordOf(value);
  if (!reference.startsWith('#/') || seen.includes(reference)) return {};
  const target = reference
    .slice(2)
    .split('/')
    .reduce<unknown>((node, key) => recordOf(node)[key.replaceAll('~1', '/').replaceAll('~0', '~')], document);
  return follow(document, target, [...seen, reference]);
}

function isPattern(pattern: unknown): boolean {
  try {
    return typeof pattern === 'string' && Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

/** Plain JSON Schema, with only keywords that any validator accepts. A schema inside itself takes any value. */
export function toJsonSchema(document: Schema, value: unknown, above: Schema[] = []): Schema {
  const written = follow(document, value);
  if (above.includes(written) || above.length > DEEPEST) return {};
  const convert = (inner: unknown): Schema => toJsonSchema(document, inner, [...above, written]);
  const parts = listOf(written.allOf).map(convert);
  const schema: Schema = Object.assign({}, ...parts);
  const types = [written.type, written.type && written.nullable ? 'null' : []].flat();
  const known = TYPES.filter((type) => types.includes(type));
  if (known.length > 0) schema.type = known.length === 1 ? known[0] : known;
  if (typeof written.description === 'string') schema.description = shorten(oneLine(written.description), 200);
  const choices = listOf(written.enum).filter((choice) => choice === null || typeof choice !== 'object');
  if (choices.length > 0) schema.enum = [...new Set(choices)];
  if (isPattern(written.pattern)) schema.pattern = written.pattern;
  for (const [key, bound] of Object.entries(written)) {
    if (BOUNDS.test(key) && Number.isFinite(bound)) schema[key] = bound;
  }
  // Before OpenAPI 3.1 these are flags on the plain bounds.
  if (written.exclusiveMinimum === true) schema.exclusiveMinimum = schema.minimum;
  if (written.exclusiveMaximum === true) schema.exclusiveMaximum = schema.maximum;
  if (written.items) schema.items = convert(written.items);
  const alternatives = listOf(written.oneOf ?? written.anyOf).map(convert);
  if (alternatives.length > 0) schema.anyOf = alternatives;
  const properties = Object.fromEntries([
    ...parts.flatMap((part) => Object.entries(recordOf(part.properties))),
    ...Object.entries(recordOf(written.properties))
      .filter(([, property]) => follow(document, property).readOnly !== true)
      .map(([key, property]) => [key, convert(property)]),
  ]) as Schema;
  const keys = Object.keys(properties);
  if (keys.length === 0) return schema;
  const required = [written, ...parts].flatMap((part) => listOf(part.required));
  return { ...schema, properties, required: keys.filter((key) => required.includes(key)) };
}
