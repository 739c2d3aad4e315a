import type { Operation as ServedOperation } from '../../../../resources/templates/mcp-server/src/types';
import { oneLine, shorten } from '../../text';
import {
  isWrite,
  METHODS,
  type Pair,
  queryPairs,
  snakeCase,
  type Source,
  splitPair,
  type UnreadCall,
  type WrittenCall,
} from './calls/call';
import { environmentName, PLACEHOLDER, Slots } from './slots';
import { looksLikeCredential, type Variables } from './variables';

export interface Operation extends ServedOperation {
  id: string;
  /** For display: no query and no secret. */
  url: string;
  source: Source;
}

const LEADING_PLACEHOLDER = new RegExp(`^(?:${PLACEHOLDER.source})`, 'u');
const ORIGIN = /^(https?:\/\/)?(?:([^/@]*)@)?([^/?#]*)/i;
const PLAIN_URL = /https?:\/\/[\w.:-]+(?:\/[\w./-]*)?(?=["'`}\s]|$)/;
/** Set by the HTTP client, which also picks a form's boundary. */
const AUTOMATIC_HEADER = /^(host:|content-length:|content-type:multipart)/i;

/** The fixed words of a path, without those that only say where the API is. */
export function pathWords(path: string): string[] {
  const fixed = path.split('/').filter((segment) => !/\{\{|^(api|rest|v?\d[\d.]*)$/i.test(segment));
  return fixed.map((segment) => snakeCase(segment.replace(/\.json$/, ''))).filter(Boolean);
}

interface Address {
  base: Operation['base'];
  rest: string;
  user?: string;
}

/** Parts a URL into the base, which the operator may move, and the rest. `text` may assign the base's variable. */
function addressOf(url: string, text: string, variables: Variables): Address | null {
  const [leading] = LEADING_PLACEHOLDER.exec(url) ?? [];
  if (leading) {
    const rest = url.slice(leading.length);
    const name = /\w+/.exec(leading)?.[0] ?? '';
    if (!rest.startsWith('/') && !(rest === '' && environmentName(leading))) return null;
    const assignment = new RegExp(`\\b${RegExp.escape(name)}\\b(?:\\s*=|["']\\s*,|\\s*(?:\\?\\?|\\|\\|)).*`, 'i');
    const assigned = `${leading} ${assignment.exec(text)?.[0] ?? ''}`;
    // A base with no path of its own may be a webhook, whose URL is the secret.
    const written = PLAIN_URL.exec(assigned)?.[0].replace(/\/$/, '');
    const fallback = written && rest && !looksLikeCredential(written) ? written : null;
    const existing = /=\s*"?\$\{([A-Z][A-Z\d_]*)/.exec(assigned)?.[1] ?? environmentName(leading);
    const variable = existing ? variables.existing(existing) : variables.fresh('base_url', fallback ?? leading);
    return { base: { variable, fallback }, rest };
  }
  const [whole = '', scheme, user, host = ''] = ORIGIN.exec(url) ?? [];
  if (!scheme && !/^localhost|\./.test(host)) return null;
  const origin = `${scheme ?? 'http://'}${host}`;
  const fallback = /^[\w.:-]+$/.test(host) ? origin : null;
  return { base: { variable: variables.fresh('base_url', origin), fallback }, rest: url.slice(whole.length), user };
}

export function toOperation(call: WrittenCall, text: string, variables: Variables): Operation | UnreadCall {
  const { source, method } = call;
  const address = addressOf(call.url, text, variables);
  if (!address || !METHODS.includes(method)) return { source, unread: 'builds its URL or method at run time' };
  if (call.body && !isWrite(call)) return { source, unread: 'sends a body with a read' };
  const { base } = address;
  const slots = new Slots(variables, base.variable, call.declared);
  const [writtenPath, writtenQuery] = splitPair(address.rest.replace(/#.*/, ''), '?');
  const mapPairs = (pairs: Pair[], template: (name: string, value: string) => string): Record<string, string> =>
    Object.fromEntries([...new Map(pairs)].map(([name, value]) => [name, template(name, value)]));

  const path = slots.path(writtenPath);
  const query = mapPairs([...queryPairs(writtenQuery), ...call.query], (name, value) => slots.query(name, value));
  const headers = mapPairs(
    call.headers.filter((header) => /^[\w-]+$/.test(header[0]) && !AUTOMATIC_HEADER.test(header.join(':'))),
    (name, value) => slots.header(name, value),
  );
  const login = call.basicAuth ?? address.user;
  const [user, password] = splitPair(login?.replace(/:(?=-.*\})/g, '\0') ?? '', ':').map((part) =>
    part.replaceAll('\0', ':'),
  );
  const basicAuth = login && `${slots.credential('login', user ?? '')}:${slots.credential('password', password ?? '')}`;
  const body = call.body && { encoding: call.body.encoding, template: slots.body('body', call.body.value) };

  const inputs = [...slots.inputs];
  const shownPath = path.replace(/\{\{env\.(\w+)\}\}/g, '$$$1').replace(/\{\{(\w+)\}\}/g, '{$1}');
  const lastInput = /\{\{(\w+)\}\}\/?$/.exec(path)?.[1];
  const words = [method, ...pathWords(path), ...(lastInput ? ['by', lastInput] : [])];
  return {
    id: snakeCase(call.name ?? '') || snakeCase(words.join('_').toLowerCase()),
    url: `${base.fallback ?? `$${base.variable}`}${shownPath}`,
    source,
    summary: shorten(oneLine(call.summary ?? `${method} ${shownPath}`), 200),
    method,
    base,
    path,
    query,
    headers,
    basicAuth,
    body,
    inputs: {
      properties: Object.fromEntries(inputs.map(([name, { schema }]) => [name, schema])),
      required: inputs.filter(([, { required }]) => required).map(([name]) => name),
    },
  };
}
