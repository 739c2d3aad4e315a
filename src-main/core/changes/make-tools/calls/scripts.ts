import { lineAt } from '../../../text';
import { type FoundCall, type Pair, snakeCase, type Source, splitPair, type WrittenCall } from './call';
import { entriesOf, resolve, splitOutside, textOf } from './expressions';

const PYTHON_CALL = /\b(?:requests|httpx|session|client)\.(get|head|post|put|patch|delete|request)\(/g;
const FETCH_CALL = /(?<![\w.])fetch\(/g;

function textPairs(expression: string | undefined, before: string): Pair[] {
  return (entriesOf(expression ?? '', before) ?? []).map(([key, value]) => [
    key,
    /^\d+$/.test(value) ? value : textOf(value, before),
  ]);
}

/** A script does not say what type a variable has, so such a field takes any value. */
function fieldsOf(expression: string, before: string, depth = 0): unknown {
  const entries = depth < 5 ? entriesOf(expression, before) : null;
  if (!entries) return '{body}';
  const fields = entries.map(([key, code]) => {
    if (code.startsWith('{')) return [key, fieldsOf(code, before, depth + 1)];
    if (/^(true|false|-?(0|[1-9]\d*)(\.\d+)?)$/i.test(code)) return [key, JSON.parse(code.toLowerCase()) as unknown];
    const text = textOf(code, before);
    return [key, /^\{\w+\}$/.test(text) ? `{*${snakeCase(key) || 'value'}}` : text];
  });
  return Object.fromEntries(fields);
}

function pythonCall(verb: string, args: string[], before: string, source: Source): FoundCall {
  const isNamed = (arg: string): boolean => /^\w+\s*=/.test(arg);
  const named = new Map(args.filter(isNamed).map((arg) => splitPair(arg, '=')));
  const positional = args.filter((arg) => !isNamed(arg));
  if (named.has('files')) return { source, unread: 'uploads a file' };
  const method = verb === 'request' ? textOf(positional.shift() ?? '', before) : verb;
  const data = named.get('data');
  const json = named.get('json') ?? /^json\.dumps\((.*)\)$/s.exec(data ?? '')?.[1];
  const fields = json ?? data;
  const auth = /\((.*)\)$/s.exec(resolve(named.get('auth') ?? '', before))?.[1];
  return {
    source,
    method: method.toUpperCase(),
    url: textOf(resolve(named.get('url') ?? positional[0] ?? '', before), before),
    query: textPairs(named.get('params'), before),
    headers: textPairs(named.get('headers'), before),
    basicAuth:
      auth &&
      splitOutside(auth, /,/)
        .map((part) => textOf(part, before))
        .join(':'),
    body: fields ? { encoding: json ? 'json' : 'form', value: fieldsOf(fields, before) } : undefined,
  };
}

function fetchCall([url = '', init = '{}']: string[], before: string, source: Source): FoundCall {
  const entries = entriesOf(init, before);
  if (!entries) return { source, unread: 'builds its options at run time' };
  const options = new Map(entries);
  const sent = options.get('body');
  const [, wrapper, fields = ''] =
    /^(JSON\.stringify|new URLSearchParams)\((.*)\)$/s.exec(resolve(sent ?? '', before)) ?? [];
  const body: WrittenCall['body'] = wrapper
    ? { encoding: wrapper.startsWith('JSON') ? 'json' : 'form', value: fieldsOf(fields, before) }
    : { encoding: 'text', value: '{body}' };
  return {
    source,
    method: textOf(options.get('method') ?? '"GET"', before).toUpperCase(),
    url: textOf(resolve(url, before), before),
    query: [],
    headers: textPairs(options.get('headers'), before),
    body: sent ? body : undefined,
  };
}

/** Calls of `requests` or `httpx` in Python, and of `fetch` in JavaScript. */
export function scriptCalls(path: string, text: string): FoundCall[] {
  const isPython = path.endsWith('.py');
  return [...text.matchAll(isPython ? PYTHON_CALL : FETCH_CALL)].flatMap((match) => {
    const before = text.slice(0, match.index);
    if (/^\s*(#|\/\/)/.test(before.slice(before.lastIndexOf('\n') + 1))) return [];
    const args = splitOutside(text.slice(match.index + match[0].length), /,/);
    const source = { path, line: lineAt(text, match.index) };
    return [isPython ? pythonCall(match[1] ?? '', args, before, source) : fetchCall(args, before, source)];
  });
}
