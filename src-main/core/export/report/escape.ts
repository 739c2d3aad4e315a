/** Control characters, half characters and direction overrides, which XML forbids or which disguise text. */
const UNPRINTABLE = /(?![\t\n\r])[\p{Cc}\p{Cs}\uFFFE\uFFFF\u202A-\u202E\u2066-\u2069]/gu;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '\uFFFD');
}

/** For HTML and XML, in content and in double-quoted attributes. */
export function escapeMarkup(text: string): string {
  return printable(text).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}

/** Renders a sentence in which `backticks` mark names. */
export function withNames(text: string, plain: (text: string) => string, name: (text: string) => string): string {
  return text
    .split(/`([^`\n]+)`/)
    .map((part, index) => (index % 2 === 0 ? plain(part) : name(part)))
    .join('');
}
