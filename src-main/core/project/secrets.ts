import { isRecord } from './frontmatter';
import type { McpServer, ServerEntry } from './types';

export interface Secret {
  value: string;
  /** The environment variable that stands for it. */
  variable: string;
  server: string;
}

const SECRET_NAME = /key|token|secret|passw|pwd|credential|auth|cookie|signature|private|(^|[_-])(pat|pass|sig|dsn)$/i;
const HARMLESS_NAME = /(^|[_-])(path|file|dir|url|uri|host|endpoint|mode|type|method|provider|name|enabled|limit)$/i;
const SECRET_SHAPE =
  /^(sk-|[sr]k_(live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ|hf_|npm_)[\w./+=-]{8,}$/;
/** Shorter values are flags and numbers, and masking them would rewrite unrelated text. */
const SHORTEST_SECRET = 6;

function* secretsInValue(name: string, text: string): Generator<[name: string, value: string]> {
  const value = text.replace(/^(Bearer|Basic|Token)\s+/i, '');
  const [, user] = /^https?:\/\/([^/\s:@]{12,})@/.exec(value) ?? [];
  const fallback = /^\$\{(\w+):-(.+)\}$/.exec(value);
  const [, password] = /:\/\/[^/\s:@]*:([^/\s]+)@/.exec(value) ?? /\b(?:password|pwd)=([^;&\s]+)/i.exec(value) ?? [];
  const isNamedSecret = SECRET_NAME.test(name) && !HARMLESS_NAME.test(name) && !/^(\.{1,2}|~)\/|:\/\//.test(value);
  if (fallback) yield* secretsInValue(`${fallback[1]}_default`, fallback[2] ?? '');
  else if (password) yield [`${name}_password`, password];
  else if (user) yield [`${name}_token`, user];
  else if (isNamedSecret || SECRET_SHAPE.test(value) || value !== text) yield [name, value];
  for (const [, key = '', parameter = ''] of value.matchAll(/[?&]([\w-]+)=([^&#\s]+)/g)) {
    yield* secretsInValue(key, parameter);
  }
}

function* secretsInEntry(entry: ServerEntry): Generator<[name: string, value: string]> {
  const named = { ...entry.env, ...entry.headers, ...(isRecord(entry.oauth) ? entry.oauth : {}), url: entry.url };
  for (const [name, value] of Object.entries(named)) if (typeof value === 'string') yield* secretsInValue(name, value);
  const args = entry.args ?? [];
  for (const [index, arg] of args.entries()) {
    const [, name, value] = /^-{0,2}([\w-]+)(?:=|:\s+|:(?=Bearer))(.+)$/.exec(arg) ?? [];
    const flag = /^--?([\w-]+)$/.exec(args[index - 1] ?? '')?.[1];
    if (name && value) yield* secretsInValue(name, value);
    else if (!arg.startsWith('-')) yield* secretsInValue(flag ?? 'arg', arg);
  }
}

/** Literal secrets in MCP entries, told by their name or their shape. */
export function findSecrets(servers: readonly McpServer[]): Secret[] {
  const secrets = new Map<string, Secret>();
  const taken = new Set<string>();
  for (const server of servers) {
    for (const [name, value] of secretsInEntry(server.entry)) {
      if (value.length < SHORTEST_SECRET || value.includes('${') || secrets.has(value)) continue;
      const isOwnVariable = server.entry.env?.[name] === value && !name.startsWith('ANTHROPIC_');
      const base = (isOwnVariable ? name : `mcp_${server.name}_${name}`).toUpperCase().replace(/\W+/g, '_');
      let variable = base;
      for (let suffix = 2; taken.has(variable); suffix++) variable = `${base}_${suffix}`;
      taken.add(variable);
      secrets.set(value, { value, variable, server: server.name });
    }
  }
  return [...secrets.values()];
}

/** Hides what looks like a key or a password in source code. */
export function maskKeys(code: string): string {
  return code
    .replace(/[\w./+=-]{12,}/g, (word) => (SECRET_SHAPE.test(word) ? '[hidden]' : word))
    .replace(/(?<=:\/\/[^/\s:@]{0,80}:)[^/\s@]+(?=@)|(?<=Bearer )[\w./+=-]{8,}/g, '[hidden]')
    .replace(/(?<=(?:key|token|secret|passw(?:or)?d)["']? {0,4}[:=] {0,4}["'])[^"'\s]{6,}/gi, '[hidden]');
}

function isWordLike(value: string): boolean {
  return /^([A-Za-z_-]{1,15}|\d{1,15})$/.test(value);
}

/** Replaces each secret, as written or as JSON spells it, with `${VARIABLE}`. */
export function mask(text: string, secrets: readonly Secret[]): string {
  const spellings = secrets.flatMap(({ value, variable }) =>
    [value, JSON.stringify(value).slice(1, -1)].map((form) => [form, variable] as const),
  );
  const variables = new Map(spellings.filter(([form]) => text.includes(form)));
  if (variables.size === 0) return text;
  const forms = [...variables.keys()].sort((first, second) => second.length - first.length);
  // A password such as "postgres" is also a scheme and a user name, which have to stay.
  const standalone = forms.map((form) =>
    isWordLike(form) ? `(?<![A-Za-z0-9/])${RegExp.escape(form)}(?![A-Za-z0-9:])` : RegExp.escape(form),
  );
  const pattern = new RegExp(
    `\\$\\{(\\w+):-(?:${forms.map((part) => RegExp.escape(part)).join('|')})\\}|${standalone.join('|')}`,
    'g',
  );
  return text.replace(pattern, (form, withFallback?: string) => `\${${withFallback ?? variables.get(form)}}`);
}

export function secretsIn(text: string, secrets: readonly Secret[]): Secret[] {
  return secrets.filter((secret) => mask(text, [secret]) !== text);
}

export function maskingNote({ variable, server }: Secret): string {
  return `Set ${variable}: it stands for a secret in the entry of the MCP server "${server}".`;
}
