import type { Secret } from '../../project/secrets';
import { freeIdentifier, snakeCase } from './calls/call';

const CREDENTIAL_NAME =
  /(^|_)((api|access|app|secret|private|subscription|license)_?key|token|secret|pass(word|wd)?|pwd|auth|authorization|cookie|signature|sig|credentials?|jwt|pat)$/;
const PAGING_NAME = /(^|_)(page|next|continuation|sync)_token$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export function namesCredential(name: string): boolean {
  return CREDENTIAL_NAME.test(snakeCase(name)) && !PAGING_NAME.test(snakeCase(name));
}

/** A known prefix, or a long run in which letters and digits mix. */
export function looksLikeCredential(text: string): boolean {
  if (/\b(sk-|[sr]k_(live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ)[\w-]{8}/.test(text))
    return true;
  return (text.match(/[A-Za-z\d]{20,}/g) ?? []).some((run) => /\d/.test(run) && /[a-z]/i.test(run));
}

export function looksLikeId(segment: string): boolean {
  return /^(\d+|[A-Z]{1,5}-\d+)$/.test(segment) || UUID.test(segment);
}

/** Names the environment variables of one server. The same thing always gets the same name. */
export class Variables {
  /** Values that the project spells out. They are for masking, and go into no file. */
  readonly literals: Secret[] = [];
  private readonly prefix: string;
  private readonly names = new Map<string, string>();

  constructor(prefix: string) {
    this.prefix = prefix;
  }

  /** A variable that the project already uses keeps its name, unless that would hand over the model's own key. */
  existing(name: string): string {
    return /^(ANTHROPIC|CLAUDE)_/i.test(name) ? `${this.prefix}_${name}` : name;
  }

  fresh(role: string, identity: string): string {
    const taken = [...this.names.values(), `${this.prefix}_USER`, `${this.prefix}_WRITES`];
    const wanted = `${this.prefix}_${snakeCase(role).toUpperCase() || 'SECRET'}`;
    const name = this.names.get(identity) ?? freeIdentifier(wanted, (candidate) => taken.includes(candidate));
    this.names.set(identity, name);
    return name;
  }

  forLiteral(role: string, value: string): string {
    const variable = this.fresh(role, value);
    if (value.length >= 6) this.literals.push({ value, variable, server: this.prefix });
    return variable;
  }
}
