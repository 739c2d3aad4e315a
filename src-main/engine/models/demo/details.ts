const PATTERNS = {
  order: /(?:\border\D{0,12}|#|\bit(?: is|'s) |^(?=\d+\W*$))(\d{4,})\b/i,
  serial: /\b(FH-\d+)\b/i,
  customer: /\b(C-\d+)\b/i,
  email: /([\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)/,
  address: /\bto (\d+ [^\n]{1,120}?\d{5})\b/,
  colour: /(?:^|\b(?:in|for|to) )(black|white|silver|sand|navy|green|blue|red)\b/i,
  reason: /\bbecause (.+?)\.?$/im,
  storeCredit: /\b(store credit)\b/i,
};

export type Detail = keyof typeof PATTERNS;

/** A detail that was never given is the empty string. */
export type Details = Record<Detail, string>;

/** `turns` is newest first, so a correction wins. */
export function readDetails(turns: string[]): Details {
  const entries = Object.entries(PATTERNS).map(([detail, pattern]) => [
    detail,
    turns.map((turn) => pattern.exec(turn)?.[1]).find(Boolean) ?? '',
  ]);
  return Object.fromEntries(entries) as Details;
}
