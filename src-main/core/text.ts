const CJK = /[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]/g;

/** A rough count: four characters a token, or one for Chinese, Japanese and Korean. */
export function estimateTokens(text: string): number {
  const wide = text.length - text.replace(CJK, '').length;
  return Math.ceil((text.length - wide) / 4) + wide;
}

let graphemes: Intl.Segmenter | undefined;

/** At most `limit` UTF-16 units, ending in an ellipsis where cut, and never inside a character. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  graphemes ??= new Intl.Segmenter();
  return `${text.slice(0, graphemes.segment(text.slice(0, limit + 1)).containing(limit - 1)?.index ?? 0)}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function listWords(words: readonly string[], most = 8): string {
  const shown = words.length > most ? [...words.slice(0, most), `${words.length - most} more`] : words;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** "`a`, `b` and `c`" */
export function listNames(names: readonly string[], most?: number): string {
  return listWords(
    names.map((name) => `\`${name}\``),
    most,
  );
}

export function lineEndingOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

export function withLineEnding(text: string, lineEnding: string): string {
  return text.replace(/\r?\n/g, lineEnding);
}

/** The one-based line that holds a character. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

export function withoutBom(text: string): string {
  return text.replace(/^\uFEFF/, '');
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?])\s+|(?<=[。！？])/).filter((sentence) => sentence.trim() !== '');
}

/** The first name that is free, counting on from `name-2`. */
export function freeName(name: string, isTaken: (candidate: string) => boolean): string {
  let candidate = name;
  for (let suffix = 2; isTaken(candidate); suffix++) candidate = `${name}-${suffix}`;
  return candidate;
}

/** Lowercase ASCII words joined by single hyphens. Empty where the text has none. */
export function slugOf(text: string, limit = 56): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, limit)
    .replace(/^-+|-+$/g, '');
}

/** An estimate, to two significant digits: "41,000". */
export function roughly(count: number): string {
  return Math.round(count).toLocaleString('en-GB', { maximumSignificantDigits: 2 });
}
