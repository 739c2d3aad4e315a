import { split } from 'shlex';
import { lineAt } from '../../../text';
import { type FoundCall, type Pair, queryPairs, type Source, splitPair, type WrittenCall } from './call';

const LONGEST_COMMAND = 60;
const SHORT_OPTIONS: Record<string, string> = {
  X: 'request',
  H: 'header',
  d: 'data',
  u: 'user',
  F: 'form',
  G: 'get',
  I: 'head',
  T: 'upload-file',
  b: 'cookie',
  A: 'user-agent',
};
const SHORT_WITH_VALUE = /[XHduFTbAoweKmxcCDErUyYz]/;
const LONG_WITH_VALUE =
  /^(request|header|data(-\w+)?|json|user|form(-string)?|upload-file|cookie(-jar)?|user-agent|url(-query)?|oauth2-bearer|output|write-out|referer|config|max-\w+|connect-timeout|retry(-delay|-max-time)?|proxy|cacert|cert|key|resolve|unix-socket|dump-header)$/;
const URL_LIKE = /^(https?:\/\/|[$<{]|localhost\b|[\w-]+(\.[\w-]+)+[:/])/i;

/** The words after `curl`, over as many lines as its quotes and backslashes span. */
function wordsAfter(text: string, isSubstitution: boolean): string[] | null {
  const lines = text
    .replace(/<([A-Za-z][\w -]{0,40})>/g, (placeholder) => placeholder.replaceAll(' ', '_'))
    .replace(/(?<=[a-z])'(?=(s|t|re|ll|ve) )/g, '')
    .split(/\r?\n/, LONGEST_COMMAND);
  for (let count = 1; count <= lines.length; count++) {
    const command = lines.slice(0, count).join('\n');
    try {
      const words = split(isSubstitution ? command.replace(/\)"?\s*$/, '') : command);
      const end = words.findIndex((word) => /^(\||;|&&?$|\d?>|<<|#)/.test(word));
      return end < 0 ? words : words.slice(0, end);
    } catch {
      // A quote or a backslash is still open: the command goes on.
    }
  }
  return null;
}

/** Options by their long names, with operands under the empty name. */
function optionsOf(words: string[]): Pair[] {
  const options: Pair[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word.startsWith('--')) {
      const name = word.slice(2);
      options.push([name, LONG_WITH_VALUE.test(name) ? (rest.shift() ?? '') : '']);
    } else if (word.startsWith('-')) {
      const last = word.search(SHORT_WITH_VALUE);
      for (const letter of word.slice(1, last < 0 ? undefined : last)) options.push([SHORT_OPTIONS[letter] ?? '-', '']);
      if (last > 0)
        options.push([SHORT_OPTIONS[word.charAt(last)] ?? '-', word.slice(last + 1) || (rest.shift() ?? '')]);
    } else options.push(['', word]);
  }
  return options;
}

/** A placeholder outside quotes, as in `{"amount": $AMOUNT}`, stands for a value that is not a string. */
function parseJsonBody(text: string): unknown {
  const quoted = text.replace(
    /"(?:[^"\\]|\\.)*"|\$\{?(\w+)(?:(?<=\$\{\w+)\})?|<([\w-]+)>|\{\{?(\w+)\}(?:(?<=\{\{\w+\})\})?/g,
    (match, ...names: unknown[]) => (match.startsWith('"') ? match : `"{=${names.slice(0, 3).join('')}}"`),
  );
  try {
    return JSON.parse(quoted);
  } catch {
    return '{body}';
  }
}

function dataPairs(options: Pair[]): Pair[] {
  return options.flatMap(([name, value]) =>
    name === 'data-urlencode' ? [splitPair(value, '=')] : name.startsWith('data') ? queryPairs(value) : [],
  );
}

function bodyOf(options: Pair[], headers: Pair[]): WrittenCall['body'] {
  const form = options.filter(([name]) => name.startsWith('form')).map(([, value]) => splitPair(value, '='));
  if (form.length > 0) return { encoding: 'multipart', value: Object.fromEntries(form) };
  const [option, text] = options.find(([name]) => /^(data|json)/.test(name)) ?? [];
  if (text === undefined) return undefined;
  const type = headers.find(([name]) => /^content-type$/i.test(name))?.[1] ?? '';
  if (option === 'json' || type.includes('json') || /^\s*(\{\s*"|\[)/.test(text)) {
    return { encoding: 'json', value: parseJsonBody(text) };
  }
  if (!/^[\w.[\]-]+=/.test(text)) return { encoding: 'text', value: '{body}' };
  return { encoding: 'form', value: Object.fromEntries(dataPairs(options)) };
}

function readCommand(words: string[], source: Source): FoundCall[] {
  const options = optionsOf(words);
  const valuesOf = (wanted: string): string[] => options.flatMap(([name, value]) => (name === wanted ? [value] : []));
  const has = (name: string): boolean => valuesOf(name).length > 0;
  const url = valuesOf('url')[0] ?? valuesOf('').find((word) => URL_LIKE.test(word));
  // Prose that only speaks of curl.
  if (!url || !(words[0]?.startsWith('-') || URL_LIKE.test(words[0] ?? ''))) return [];
  if (has('upload-file') || valuesOf('form').some((field) => field.includes('=@'))) {
    return [{ source, unread: 'uploads a file' }];
  }
  if (['config', 'unix-socket', 'cert'].some(has)) return [{ source, unread: 'needs a local file or socket' }];
  const headers: Pair[] = [
    ...valuesOf('header').map((header) => splitPair(header, ':')),
    ...valuesOf('cookie').map((cookie): Pair => ['Cookie', cookie]),
    ...valuesOf('user-agent').map((agent): Pair => ['User-Agent', agent]),
    ...valuesOf('oauth2-bearer').map((token): Pair => ['Authorization', `Bearer ${token}`]),
  ];
  const body = has('get') ? undefined : bodyOf(options, headers);
  const method = valuesOf('request')[0]?.toUpperCase() ?? (has('head') ? 'HEAD' : body ? 'POST' : 'GET');
  const query = [
    ...valuesOf('url-query').map((pair) => splitPair(pair, '=')),
    ...(has('get') ? dataPairs(options) : []),
  ];
  return [{ source, method, url: url.replace(/[.,;]$/, ''), query, headers, body, basicAuth: valuesOf('user')[0] }];
}

/** The curl commands in Markdown or in a shell script. */
export function curlCalls(path: string, text: string): FoundCall[] {
  return [...text.matchAll(/(?<![\w.-])curl(?=[ \t]+\S)/g)].flatMap(({ index }) => {
    const before = text.slice(text.lastIndexOf('\n', index) + 1, index);
    if (!path.endsWith('.md') && /^\s*#/.test(before)) return [];
    const after = text.slice(index + 'curl'.length, index + 20_000);
    const isInlineCode = before.split('`').length % 2 === 0;
    const words = wordsAfter(after.split(isInlineCode ? '`' : /\n\s*```/)[0] ?? '', before.endsWith('$('));
    const source = { path, line: lineAt(text, index) };
    return words ? readCommand(words, source) : [{ source, unread: 'has a quote that is never closed' }];
  });
}
