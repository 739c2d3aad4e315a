export interface Source {
  path: string;
  line?: number;
}

export type Pair = [name: string, value: string];
export type Schema = Record<string, unknown>;
export type Encoding = 'json' | 'form' | 'multipart' | 'text';

/** An input that an OpenAPI file declares. The call's texts refer to it as `{name}`. */
export interface Declared {
  schema: Schema;
  required: boolean;
}

/** An HTTP call as the project writes it, placeholders and secrets included. */
export interface WrittenCall {
  source: Source;
  method: string;
  url: string;
  query: Pair[];
  headers: Pair[];
  basicAuth?: string;
  /** Fields, or one placeholder for the whole body. */
  body?: { encoding: Encoding; value: unknown };
  name?: string;
  summary?: string;
  declared?: Map<string, Declared>;
}

/** A call that was seen but that no tool can stand for, such as a file upload. */
export interface UnreadCall {
  source: Source;
  unread: string;
}

export type FoundCall = WrittenCall | UnreadCall;

export const METHODS = ['GET', 'HEAD', 'OPTIONS', 'POST', 'PUT', 'PATCH', 'DELETE'];

export function isWrite({ method }: { method: string }): boolean {
  return !['GET', 'HEAD', 'OPTIONS'].includes(method);
}

/** `orderId` and `Order-ID` are both `order_id`. */
export function snakeCase(text: string): string {
  return text
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '_')
    .slice(0, 48)
    .replace(/^_+|_+$/g, '');
}

/** The first name that is free, counting on from `name_2`. */
export function freeIdentifier(name: string, isTaken: (candidate: string) => boolean): string {
  let candidate = name;
  for (let suffix = 2; isTaken(candidate); suffix++) candidate = `${name}_${suffix}`;
  return candidate;
}

export function splitPair(text: string, separator: string): Pair {
  const [name = '', ...rest] = text.split(separator);
  return [name.trim(), rest.join(separator).trim()];
}

export function queryPairs(text: string): Pair[] {
  return [...new URLSearchParams(text)];
}
