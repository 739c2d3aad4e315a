import { isRecord } from '../../project/frontmatter';
import { shorten } from '../../text';
import { type Declared, freeIdentifier, type Schema, snakeCase } from './calls/call';
import { looksLikeCredential, looksLikeId, namesCredential, type Variables } from './variables';

/** `$ID`, `${ID}`, `$(cmd)`, `{id}`, `{{id}}` and `<id>`. Readers write `{=id}` for a number and `{*id}` for any value. */
export const PLACEHOLDER =
  /\$\{\w+[^}]*\}|\$\([^)]*\)|\$\w+|\{\{\s*[\w.-]+\s*\}\}|\{[=*]?[\p{L}\w-]+\}|<[\p{L}\w-]+>/gu;
const ONLY_PLACEHOLDER = new RegExp(`^(?:${PLACEHOLDER.source})$`, 'u');

function nameIn(placeholder: string): string {
  return placeholder.startsWith('$(') ? '' : (/[A-Za-z_][\w-]*/.exec(placeholder.replace(/:-.*/, ''))?.[0] ?? '');
}

/** By convention a shell variable in capitals comes from the environment. */
export function environmentName(placeholder: string): string | undefined {
  return /^\$\{?([A-Z][A-Z\d_]*)(?:$|[:}])/.exec(placeholder)?.[1];
}

/** Turns one call's written values into templates, in which `{{name}}` is an input and `{{env.NAME}}` a variable. */
export class Slots {
  readonly inputs = new Map<string, Declared>();
  private readonly variables: Variables;
  private readonly host: string;
  private readonly declared: Map<string, Declared> | undefined;

  constructor(variables: Variables, host: string, declared?: Map<string, Declared>) {
    this.variables = variables;
    this.host = host;
    this.declared = declared;
  }

  /** The model never supplies a credential, and a literal one is never copied. */
  credential(role: string, text: string): string {
    const [, scheme = '', value = ''] = /^((?:Bearer|Basic|Token|Bot) +)?(.*)$/is.exec(text) ?? [];
    if (value === '') return text;
    const isPlaceholder = ONLY_PLACEHOLDER.test(value);
    const existing = isPlaceholder ? environmentName(value) : undefined;
    const fallback = isPlaceholder ? /:-(.+)\}$/.exec(value)?.[1] : undefined;
    if (fallback) this.variables.forLiteral(role, fallback);
    if (existing) return `${scheme}{{env.${this.variables.existing(existing)}}}`;
    const variable = isPlaceholder
      ? this.variables.fresh(role, `${this.host} ${role}`)
      : this.variables.forLiteral(role, value);
    return `${scheme}{{env.${variable}}}`;
  }

  path(path: string): string {
    const segments = path.split('/');
    const templates = segments.map((segment, index) => {
      const role = `${segments[index - 1]?.replace(/s$/, '') ?? ''}_id`;
      // A numbered version, as in `/api/2/`, is no id.
      const isExample = !this.declared && looksLikeId(segment) && index > 1 && segments[index - 1] !== 'api';
      if (isExample) return this.newInput(role, { type: 'string', examples: [segment] }, true);
      return this.text(role, segment.replace(/^:(\w+)/, '{$1}'));
    });
    return templates.join('/');
  }

  header(name: string, value: string): string {
    const isKey = /-key$/i.test(name) && !/idempotency/i.test(name);
    if (isKey || namesCredential(name) || /^Bearer /i.test(value) || value === '{api_key}') {
      return this.credential(/^authorization$/i.test(name) ? 'token' : name.replace(/^x-/i, ''), value);
    }
    // A tenant or account that came from the environment is not the model's to choose.
    const isSetting = ONLY_PLACEHOLDER.test(value) && environmentName(value) && !/idempotency/i.test(name);
    return isSetting ? this.credential(name, value) : this.text(name, value);
  }

  /** A literal value is the input's default. */
  query(name: string, value: string): string {
    if (name === 'key' && !this.declared) return this.credential('api_key', value);
    if (namesCredential(name) || value === '{api_key}') return this.credential(name, value);
    if (!this.isPlain(value)) return this.text(name, value);
    return this.newInput(name, { type: /^\d+$/.test(value) ? ['string', 'number'] : 'string', default: value }, false);
  }

  /** A literal value is only an example: a write must never send last month's amount by default. */
  body(name: string, value: unknown): unknown {
    if (isRecord(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, this.body(key, field)]));
    }
    if (Array.isArray(value)) return this.newInput(name, { type: 'array' }, true);
    if (value === null) return null;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const isAsked = ONLY_PLACEHOLDER.test(text) && !environmentName(text);
    if (namesCredential(name) && !isAsked) return this.credential(name, text);
    if (text === '{body}' && !this.declared) return this.newInput(name, {}, true);
    if (!this.isPlain(text)) return this.text(name, text);
    const example = typeof value === 'string' ? shorten(value, 200) : value;
    return this.newInput(name, { type: typeof value, examples: [example] }, true);
  }

  private isPlain(text: string): boolean {
    return text.search(PLACEHOLDER) < 0 && !looksLikeCredential(text);
  }

  private text(role: string, text: string): string {
    const literal = text.replace(PLACEHOLDER, ' ');
    if (!this.declared && looksLikeCredential(literal)) return this.credential(role.replace(/_id$/, '_secret'), text);
    return text.replace(PLACEHOLDER, (placeholder) => {
      const written = nameIn(placeholder);
      const isSecret = namesCredential(written) && placeholder.startsWith('$');
      if (isSecret) return this.credential(written, placeholder);
      const name = snakeCase(written) || snakeCase(role) || 'value';
      const type = placeholder.startsWith('{=') ? ['number', 'boolean'] : 'string';
      const guessed = { schema: placeholder.startsWith('{*') ? {} : { type }, required: true };
      return this.slot(name, this.declared?.get(placeholder.slice(1, -1)) ?? guessed);
    });
  }

  private newInput(role: string, schema: Schema, required: boolean): string {
    const name = freeIdentifier(snakeCase(role) || 'value', (candidate) => this.inputs.has(candidate));
    return this.slot(name, { schema, required });
  }

  private slot(wanted: string, input: Declared): string {
    // `operation` picks among a tool's operations, and validators find `constructor` on every object.
    const name = ['operation', 'constructor'].includes(wanted) ? `${wanted}_value` : wanted;
    if (!this.inputs.has(name)) this.inputs.set(name, input);
    return `{{${name}}}`;
  }
}
