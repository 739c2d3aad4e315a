import { parse } from 'yaml';
import { textField } from '../../../project/frontmatter';
import { lineAt, withoutBom } from '../../../text';
import {
  type Declared,
  type Encoding,
  type FoundCall,
  freeIdentifier,
  METHODS,
  type Pair,
  type Schema,
  snakeCase,
  type Source,
  type WrittenCall,
} from './call';
import { follow, listOf, recordOf, toJsonSchema } from './openapi-schemas';

/** Empty where the file names no absolute server. */
function baseOf(document: Schema, servers: unknown): string {
  const host = textField(document.host);
  const schemes = listOf(document.schemes);
  const scheme = schemes.includes('http') && !schemes.includes('https') ? 'http' : 'https';
  if (document.swagger) return `${host ? `${scheme}://${host}` : ''}${textField(document.basePath) ?? ''}`;
  const server = recordOf(listOf(servers)[0]);
  return (textField(server.url) ?? '').replace(
    /\{(\w+)\}/g,
    (whole, name: string) => textField(recordOf(recordOf(server.variables)[name]).default) ?? whole,
  );
}

/** Adds the first of the ways to sign in that an operation accepts. */
function addCredentials(call: WrittenCall, document: Schema, security: unknown): void {
  const schemes = recordOf(recordOf(document.components).securitySchemes ?? document.securityDefinitions);
  for (const name of Object.keys(recordOf(listOf(security)[0]))) {
    const scheme = follow(document, schemes[name]);
    const key = textField(scheme.name) ?? name;
    if (scheme.type === 'basic' || textField(scheme.scheme)?.toLowerCase() === 'basic')
      call.basicAuth = '{user}:{password}';
    else if (scheme.type !== 'apiKey') call.headers.push(['Authorization', 'Bearer {token}']);
    else if (scheme.in === 'cookie') call.headers.push(['Cookie', '{cookie}']);
    else call[scheme.in === 'query' ? 'query' : 'headers'].push([key, '{api_key}']);
  }
}

function encodingOf(type: string): Encoding {
  if (type.includes('json') || type === '*/*') return 'json';
  return type.includes('urlencoded') ? 'form' : type.startsWith('multipart') ? 'multipart' : 'text';
}

interface Place {
  source: Source;
  method: string;
  route: string;
  item: Schema;
}

function readOperation(document: Schema, { source, method, route, item }: Place): FoundCall {
  const operation = recordOf(item[method.toLowerCase()]);
  const declared = new Map<string, Declared>();
  const declare = (key: string, schema: Schema, required: boolean): string => {
    const name = freeIdentifier(snakeCase(key) || 'value', (candidate) => declared.has(candidate));
    declared.set(name, { schema, required });
    return `{${name}}`;
  };
  // An operation's parameter replaces its path's parameter of the same name.
  const parameters = new Map(
    [...listOf(item.parameters), ...listOf(operation.parameters)]
      .map((parameter) => follow(document, parameter))
      .map((parameter) => [`${textField(parameter.in)} ${textField(parameter.name)}`, parameter]),
  );
  const parametersIn = (place: string): Schema[] => [...parameters.values()].filter((one) => one.in === place);
  const pairsIn = (place: string): Pair[] =>
    parametersIn(place).map((parameter) => {
      const name = textField(parameter.name) ?? '';
      const schema = toJsonSchema(document, { ...parameter, ...follow(document, parameter.schema) });
      return [name, declare(name, schema, place === 'path' || parameter.required === true)];
    });

  const inPath = new Map(pairsIn('path'));
  const base = baseOf(document, operation.servers ?? item.servers ?? document.servers).replace(/\/$/, '');
  const path = route.replace(/\{([^}]+)\}/g, (whole, name: string) => inPath.get(name) ?? whole);
  const call: WrittenCall = {
    source,
    method,
    url: `${base.includes('://') ? base : `{base_url}${base}`}${path}`,
    query: pairsIn('query'),
    headers: pairsIn('header'),
    name: textField(operation.operationId) ?? undefined,
    summary: textField(operation.summary ?? operation.description) ?? undefined,
    declared,
  };
  addCredentials(call, document, operation.security ?? document.security);

  const content = Object.entries(recordOf(follow(document, operation.requestBody).content));
  const [type = 'application/json', media = parametersIn('body')[0]] =
    content.find(([name]) => name.includes('json')) ?? content[0] ?? [];
  const encoding = encodingOf(type);
  const fields = Object.values(recordOf(follow(document, recordOf(media).schema).properties));
  const hasFile = [...fields, ...parametersIn('formData')].some((field) => {
    const { type: fieldType, format } = recordOf(field);
    return fieldType === 'file' || format === 'binary';
  });
  if (hasFile || /^(image|audio|video)\/|octet-stream/.test(type)) return { source, unread: 'uploads a file' };
  if (media) {
    const schema = toJsonSchema(document, recordOf(media).schema);
    const named = Object.entries(encoding === 'text' ? {} : recordOf(schema.properties)).map(([key, field]) => [
      key,
      declare(key, recordOf(field), listOf(schema.required).includes(key)),
    ]);
    const whole = encoding === 'text' ? { type: 'string' } : schema;
    call.body = { encoding, value: named.length > 0 ? Object.fromEntries(named) : declare('body', whole, true) };
    if (encoding === 'text' || type.includes('+json')) call.headers.push(['Content-Type', type]);
  } else if (parametersIn('formData').length > 0) {
    call.body = { encoding: 'form', value: Object.fromEntries(pairsIn('formData')) };
  }
  return call;
}

/** The operations of an OpenAPI 3 or Swagger 2 file, in JSON or YAML. Any other file has none. */
export function openApiCalls(path: string, text: string): FoundCall[] {
  if (!/\b(openapi|swagger)["']?\s*:/.test(text)) return [];
  let document: Schema;
  try {
    const source = withoutBom(text);
    document = recordOf(
      path.endsWith('.json') ? JSON.parse(source) : parse(source, { merge: true, logLevel: 'error' }),
    );
  } catch {
    return [{ source: { path }, unread: 'is not valid JSON or YAML' }];
  }
  return Object.entries(recordOf(document.paths)).flatMap(([route, written]) => {
    const item = follow(document, written);
    const offset = Math.max(...['', '"', "'"].map((quote) => text.indexOf(`${quote || ' '}${route}${quote}:`)));
    const source = offset < 0 ? { path } : { path, line: lineAt(text, offset) };
    return METHODS.filter((method) => route.startsWith('/') && item[method.toLowerCase()]).map((method) =>
      readOperation(document, { source, method, route, item }),
    );
  });
}
