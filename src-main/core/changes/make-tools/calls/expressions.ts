// Just enough of Python and JavaScript to read the arguments of an HTTP call. Nothing is run.
import { type Pair, snakeCase } from './call';

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`/;
const TOKEN = new RegExp(`${STRING.source}|(?:#|//).*|[^]`, 'g');
const LITERAL = new RegExp(`^([fr]?)(${STRING.source})$`);
const ENVIRONMENT = /(?:process\.env\.|(?:process\.env|environ)\[["']|(?:environ\.get|getenv)\(["'])(\w+)/;

/** Splits at a separator outside strings and brackets, as far as the first bracket that was not opened here. */
export function splitOutside(code: string, separator: RegExp): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of code.slice(0, 4000).matchAll(TOKEN)) {
    if (/^(#|\/\/)/.test(token)) continue;
    if (/^[([{]$/.test(token)) depth++;
    if (/^[)\]}]$/.test(token) && --depth < 0) break;
    if (depth === 0 && token.length === 1 && separator.test(token)) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** What a name was last given in the code before, or the expression itself. */
export function resolve(expression: string, before: string): string {
  if (!/^\w+$/.test(expression)) return expression;
  const assignment = new RegExp(`^[ \\t]*(?:(?:export )?(?:const|let|var) )?${RegExp.escape(expression)} *= *`, 'gm');
  const last = [...before.matchAll(assignment)].at(-1);
  return (last && splitOutside(before.slice(last.index + last[0].length), /[;\n]/)[0]) ?? expression;
}

function placeholderFor(expression: string, before: string): string {
  const value = resolve(expression, before);
  const variable = ENVIRONMENT.exec(value)?.[1];
  if (variable) return `\${${variable}}`;
  const constant = /^[A-Z_\d]+$/.test(expression) ? LITERAL.exec(value) : null;
  if (constant?.[2] && !constant[2].includes('{')) return constant[2].slice(1, -1);
  return `{${snakeCase(expression.match(/[A-Za-z_]\w*/g)?.at(-1) ?? '') || 'value'}}`;
}

/** A string expression as text, with a placeholder for each part that is only known at run time. */
export function textOf(expression: string, before: string): string {
  const parts = splitOutside(expression, /\+/).map((part) => {
    const [, prefix, literal] = LITERAL.exec(part) ?? [];
    if (literal === undefined) return placeholderFor(part, before);
    const hole = literal.startsWith('`') ? /\$\{([^}]*)\}/g : prefix === 'f' ? /\{([^}]*)\}/g : null;
    const text = literal.slice(1, -1);
    return hole ? text.replace(hole, (_hole, inner: string) => placeholderFor(inner.trim(), before)) : text;
  });
  return parts.join('');
}

/** The entries of a dict or object literal, with values as code. Null for any other expression. */
export function entriesOf(expression: string, before: string): Pair[] | null {
  const code = resolve(expression, before);
  if (!code.startsWith('{')) return null;
  return splitOutside(code.slice(1), /,/).flatMap((entry): Pair[] => {
    const spread = /^(?:\.\.\.|\*\*)(.*)/.exec(entry)?.[1];
    if (spread !== undefined) return entriesOf(spread, before.slice(0, Math.max(0, before.lastIndexOf(code)))) ?? [];
    const [key = '', ...value] = splitOutside(entry, /:/);
    return [[key.replace(/^["']|["']$/g, ''), value.join(':') || key]];
  });
}
