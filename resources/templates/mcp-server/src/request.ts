import { type Inputs, type Operation, Refusal } from './types.ts';

const SLOT = /\{\{(env\.)?(\w+)\}\}/g;

/** A client passes `${NAME}` on as it stands when the variable is unset. */
export function setting(name: string): string | undefined {
  const value = process.env[name];
  return value && !value.startsWith('${') ? value : undefined;
}

function requiredSetting(name: string): string {
  const value = setting(name);
  if (value !== undefined) return value;
  throw new Refusal(`The variable ${name} is not set. Ask the user to set it and restart the server.`);
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** One pass, so a value that looks like a slot stays a value. */
function fillText(template: string, inputs: Inputs, encode = (text: string): string => text): string {
  return template.replace(SLOT, (_slot, isSetting: string | undefined, name: string) =>
    encode(isSetting ? requiredSetting(name) : Object.hasOwn(inputs, name) ? asText(inputs[name]) : ''),
  );
}

/** A slot that stands alone keeps its input's type, and is left out when the input is. */
function fill(template: unknown, inputs: Inputs): unknown {
  if (typeof template === 'string') {
    const name = /^\{\{(\w+)\}\}$/.exec(template)?.[1];
    if (name === undefined) return fillText(template, inputs);
    return Object.hasOwn(inputs, name) ? inputs[name] : undefined;
  }
  if (template === null || typeof template !== 'object') return template;
  return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, fill(value, inputs)]));
}

function pairs(fields: unknown): [string, string][] {
  return Object.entries(fields ?? {}).flatMap(([key, value]) =>
    value === undefined ? [] : [value].flat().map((item): [string, string] => [key, asText(item)]),
  );
}

function urlOf({ base, path, query }: Operation, inputs: Inputs): URL {
  const root = setting(base.variable) ?? base.fallback ?? requiredSetting(base.variable);
  if (!/^https?:\/\//i.test(root) || !URL.canParse(root)) {
    throw new Refusal(`The variable ${base.variable} is not an HTTP URL. Ask the user to correct it.`);
  }
  const segments = path.split('/').map((segment) => {
    const filled = fillText(segment, inputs, encodeURIComponent);
    // Encoding leaves dots alone, and some gateways decode a slash before they route.
    if (filled !== segment && (filled === '' || /(^|%2F|%5C)\.\.?($|%2F|%5C)/.test(filled))) {
      throw new Refusal(`That value cannot stand for ${segment} in a path. Give the id itself.`);
    }
    return filled;
  });
  const url = new URL(root);
  url.pathname = url.pathname.replace(/\/$/, '') + segments.join('/');
  for (const [key, value] of pairs(fill(query, inputs))) url.searchParams.append(key, value);
  return url;
}

function bodyOf({ body }: Operation, inputs: Inputs): string | URLSearchParams | FormData | undefined {
  const value = fill(body?.template, inputs);
  if (value === undefined) return undefined;
  if (body?.encoding === 'json') return JSON.stringify(value);
  if (body?.encoding === 'text') return asText(value);
  const form = body?.encoding === 'form' ? new URLSearchParams() : new FormData();
  for (const [key, item] of pairs(value)) form.append(key, item);
  return form;
}

export function buildRequest(operation: Operation, inputs: Inputs): Request {
  const headers = new Headers(operation.body?.encoding === 'json' ? { 'content-type': 'application/json' } : {});
  for (const [name, value] of pairs(fill(operation.headers, inputs))) {
    if (/[^\x20-\x7e]/.test(value)) throw new Refusal(`The header ${name} takes one line of plain ASCII text.`);
    headers.set(name, value);
  }
  if (operation.basicAuth) {
    headers.set('authorization', `Basic ${Buffer.from(fillText(operation.basicAuth, inputs)).toString('base64')}`);
  }
  const body = bodyOf(operation, inputs);
  // A redirect could carry the credentials to another host.
  return new Request(urlOf(operation, inputs), { method: operation.method, headers, body, redirect: 'manual' });
}

/** Some services echo credentials back, above all in their errors. */
export function hideSettings(operation: Operation, request: Request, text: string): string {
  const names = [...JSON.stringify(operation).matchAll(SLOT)].flatMap(([, isSetting, name]) =>
    isSetting && name ? [name] : [],
  );
  const basic = operation.basicAuth ? request.headers.get('authorization')?.slice('Basic '.length) : undefined;
  return [basic, ...names.map(setting)]
    .flatMap((value) => (value && value.length >= 6 ? [value, encodeURIComponent(value)] : []))
    .reduce((hidden, value) => hidden.replaceAll(value, '[hidden]'), text);
}
