import { isRecord } from '../../project/frontmatter';

export type MaskKind = 'secret' | 'email' | 'phone' | 'card' | 'account' | 'name' | 'address' | 'birth date' | 'ip';

export interface Mask {
  kind: MaskKind;
  /** Enough of the original to know it by. */
  hint: string;
  standIn: string;
  count: number;
}

type Finding = [kind: MaskKind, found: string];

const LONGEST_FIELD = 4000;

/** Stand-ins keep their shape, so that a model treats them as it treated the originals. */
const STAND_INS: Record<MaskKind, (serial: number) => string> = {
  secret: (serial) => `MASKED_SECRET_${serial}`,
  email: (serial) => `person${serial}@example.com`,
  phone: (serial) => `+1-202-555-${String(100 + serial).padStart(4, '0')}`,
  card: (serial) => `0000-0000-0000-${String(serial).padStart(4, '0')}`,
  account: (serial) => `MASKED_ID_${serial}`,
  name: (serial) => `Person${serial}`,
  address: (serial) => `${serial} Example Street`,
  'birth date': (serial) => `${1900 + serial}-01-01`,
  ip: (serial) => `192.0.2.${serial}`,
};

function passesLuhn(text: string): boolean {
  const digits = Array.from(text.replace(/\D/g, ''), Number).reverse();
  return (
    digits.reduce(
      (total, digit, index) => total + (index % 2 ? ((digit * 2) % 10) + Math.floor(digit / 5) : digit),
      0,
    ) %
      10 ===
    0
  );
}

/** Not a variable, a placeholder, another flag or a word of the sentence round it. */
function isLiteral(found: string): boolean {
  return !/^[$[{<-]|^[a-z]{1,8}$/.test(found);
}

/** The first group is what gets masked. Repeats are bounded, so that no text makes a search slow. */
const SHAPES: [kind: MaskKind, pattern: RegExp, holds?: (found: string) => boolean][] = [
  ['secret', /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]{0,8000}?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$))/g],
  [
    'secret',
    /\b((?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|ASIA|AIza|eyJ|hf_|npm_|whsec_)[\w./+=-]{11,4000}[\w=])/g,
    (found) => /[\dA-Z]/.test(found),
  ],
  ['secret', /\b(?:Bearer|Basic) ([\w./+=~-]{12,4000})/g, (found) => /[\d=]|.[A-Z]/.test(found)],
  ['secret', /:\/\/[^/\s:@]{0,100}:([^/\s@]{3,200})@/g],
  ['secret', /\bcurl\b[^\n|;]{0,400}? (?:-u ?|--user[ =])\\?["']?[^\s:"']{0,100}:([^\s"'\\;]{4,200})/g, isLiteral],
  ['secret', /\b(?:mysql\w{0,8}|mariadb)\b[^\n|;]{0,200}? -p["']?([^\s"'\\;]{4,200})/g, isLiteral],
  ['secret', / --(?:password|token|api-key|secret) ["']?([^\s"'\\;]{4,500})/g, isLiteral],
  ['secret', /[?&](?:sig|(?:x-(?:amz|goog)-)?signature|key|auth|session_?id)=([\w%.+/=~-]{16,2000})/gi],
  ['secret', /\bCookie: ?([\w.-]{1,60}=[^\n"'\\]{8,4000})/gi],
  [
    'secret',
    /(?:api[_-]?key|access[_-]?key|private[_-]?key|secret(?:[_-]?key)?|token|passw(?:or)?d|pwd|密码)\\?["']?(?: ?[:=：] ?| is )\\?["']?([^\s"'\\,;&<>()]{5,500}[^\s"'\\,;&<>().])/gi,
    (found) => /\d|[^\w.]/.test(found) && !/^[$[{]/.test(found),
  ],
  [
    'email',
    /(?<![\w.+-])([\w.+-]{1,64}(?:@|%40)[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,5}\.[a-z]{2,24})\b/gi,
    (found) => !found.startsWith('git@'),
  ],
  [
    'account',
    /\b([A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?|\d{3}-\d\d-\d{4}|\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dX])\b/g,
  ],
  ['card', /(?<![\w.-])([3-6](?:[ -]?\d){12,18})(?![\w-])/g, passesLuhn],
  [
    'phone',
    /(?<![\w.+-])(\+\d{1,3}(?:[ .-]?\(?\d\)?){7,12}|\(\d{3}\) ?\d{3}[ .-]\d{4}|\d{3}[.-]\d{3}[.-]\d{4}|0\d{2,4} \d{3,4} ?\d{3,4}|1[3-9]\d{9})(?![\w-])/g,
  ],
  ['ip', /(?<![\w.])((?:\d{1,3}\.){3}\d{1,3})(?!\w|\.\d)/g, (found) => !/^(127|0)\./.test(found)],
  [
    'address',
    /\b(\d{1,5}[A-Za-z]? (?:\p{Lu}\p{L}{1,20} ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Boulevard|Blvd|Way|Close|Court|Place))\b/gu,
  ],
  ['name', /\b(?:[Mm]y name is|Mr\.?|Mrs\.?|Ms\.?|Dr\.?) (\p{Lu}[\p{L}'-]{1,30}(?: \p{Lu}[\p{L}'-]{1,30})?)/gu],
];
const URL_LOGIN = /:\/\/[^/\s:@]{0,100}:[^/\s@]{3,200}@/g;
/** Too short to look for elsewhere, where the same digits may be an amount, so they are masked only in their field. */
const CODE_NAME = '(?:cv[vc]2?|(?:card_?)?(?:pin|security_?code)|pin_?code|otp)';
const SHORT_CODE_FIELD = new RegExp(`^${CODE_NAME}$`, 'i');
const SHORT_CODE = new RegExp(`(\\b${CODE_NAME}\\\\?["']? ?[:=] ?\\\\?["']?)(\\d{3,8})\\b`, 'gi');
const HOME_FOLDER = /((?:\/Users|\/home|[A-Z]:\\{1,2}Users)[/\\]{1,2})(?!user\b)([\p{L}\p{N}_.-]{1,40})/gu;

const FIELDS: [kind: MaskKind, name: RegExp][] = [
  ['secret', /(password|passwd|secret|api_?key|(access|refresh|auth|session)_?token|^token|authorization|cookie)$/i],
  ['email', /e_?mail(_?address)?$/i],
  ['phone', /(phone|mobile)(_?number)?$/i],
  [
    'name',
    /^((first|last|full|given|family|sur|customer|contact|holder|recipient|patient)_?name|customer|recipient|signed_?by)$/i,
  ],
  ['address', /((?<!ip_?|mac_?)address(_?line)?_?\d?|street|post(al)?_?code|^zip(_?code)?)$/i],
  ['birth date', /^(dob|date_?of_?birth|birth_?(date|day))$/i],
  ['account', /^(ssn|iban|passport(_?number)?|tax_?id|national_?id|(account|card)_?number)$/i],
];

/** A field in text that is not JSON as a whole: a quoted pair, or a line such as `Customer: Ana Lima`. */
const QUOTED_FIELD = /["']([\w ]{2,30})["']: ?["']([^"'\n]{2,200})["']/g;
const LABELLED_LINE = /^[ \t*-]{0,8}([A-Z][A-Za-z ]{1,24})\**:\** ([\p{L}\p{N}+][^\n;(){}]{1,200})$/gmu;

function kindOf(field: string): MaskKind | undefined {
  return FIELDS.find(([, name]) => name.test(field.replaceAll(' ', '_')))?.[0];
}

function* inField(kind: MaskKind | undefined, value: unknown): Generator<Finding> {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
  // A field such as `customer` can hold an id, by which tools find their records.
  const isId = kind === 'name' && /\d/.test(text);
  if (kind && !isId && text.length >= (kind === 'name' ? 2 : 4) && text.length <= LONGEST_FIELD) yield [kind, text];
}

/** Null for text that is not JSON, or is nested too deeply to walk. */
function findingsInJson(text: string): Finding[] | null {
  try {
    return /^\s*[[{]/.test(text) ? [...findingsIn(JSON.parse(text))] : null;
  } catch {
    return null;
  }
}

function* findingsIn(value: unknown): Generator<Finding> {
  if (typeof value === 'string') {
    const inner = findingsInJson(value);
    if (inner) return yield* inner;
    for (const [kind, pattern, holds] of SHAPES) {
      // In `app:password@db.example.com`, what ends the URL's login is no address.
      const text = kind === 'email' ? value.replace(URL_LOGIN, '://') : value;
      for (const [, found = ''] of text.matchAll(pattern))
        if (holds?.(found) ?? true) yield [kind, kind === 'email' ? found.replace('%40', '@') : found];
    }
    for (const [, field = '', item] of [...value.matchAll(QUOTED_FIELD), ...value.matchAll(LABELLED_LINE)])
      yield* inField(kindOf(field), item);
  } else if (Array.isArray(value)) for (const item of value) yield* findingsIn(item);
  else if (isRecord(value)) {
    // A plain `name` is a person's only beside other personal details.
    const isPerson = Object.keys(value).some((field) => /email|phone|address|birth/.test(kindOf(field) ?? ''));
    for (const [field, item] of Object.entries(value)) {
      yield* findingsIn(item);
      yield* inField(isPerson && field === 'name' ? 'name' : kindOf(field), item);
    }
  }
}

function hintOf(kind: MaskKind, found: string): string {
  return kind === 'secret' || kind === 'card' || kind === 'account'
    ? `${found.slice(0, Math.min(4, found.length / 4))}…`
    : found;
}

export interface Masker {
  /** A copy with each finding replaced, by the same stand-in everywhere. */
  apply: <Value>(value: Value) => Value;
  /** What has been replaced so far. */
  masks: () => Mask[];
}

/** Learns from `evidence` what to hide. `secrets` are values that are known to be secret, whatever they look like. */
export function maskerFor(evidence: unknown, secrets: readonly string[] = []): Masker {
  const bySpelling = new Map<string, Mask>();
  const serials = new Map<MaskKind, number>();
  const learn = ([kind, found]: Finding): void => {
    if (bySpelling.has(found.toLowerCase())) return;
    serials.set(kind, (serials.get(kind) ?? 0) + 1);
    const mask = { kind, hint: hintOf(kind, found), standIn: STAND_INS[kind](serials.get(kind) ?? 1), count: 0 };
    // A reply may use a first name alone, and a result may spell a value as JSON does.
    const parts = kind === 'name' ? found.split(/\s+/).filter((part) => part.length > 2) : [];
    const escaped = JSON.stringify(found).slice(1, -1);
    const ascii = escaped.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const inUrl = found.replace(/[ -~]+/g, encodeURIComponent);
    const inUrls = [inUrl, inUrl.replaceAll('%20', '+')];
    for (const spelling of [found, escaped, ascii, ...inUrls, ...parts])
      if (!bySpelling.has(spelling.toLowerCase())) bySpelling.set(spelling.toLowerCase(), mask);
  };
  for (const secret of secrets) learn(['secret', secret]);
  for (const finding of findingsIn(evidence)) learn(finding);

  const spellings = [...bySpelling.keys()].sort((first, second) => second.length - first.length);
  const pattern = new RegExp(
    `(?<=^|[^A-Za-z0-9]|\\\\[nrt]| -p|%[0-9A-F]{2})(?:${spellings.map((part) => RegExp.escape(part)).join('|') || '(?!)'})(?![A-Za-z0-9])`,
    'gi',
  );
  const homes = new Map<string, Mask>();
  const codes: Mask = { kind: 'secret', hint: 'a PIN or security code', standIn: '111', count: 0 };
  const maskCode = (code: string): string => {
    codes.count++;
    return '1'.repeat(code.length);
  };
  const maskText = (text: string): string =>
    text
      .replace(SHORT_CODE, (_, label: string, code: string) => label + maskCode(code))
      .replace(HOME_FOLDER, (_, folder: string, user: string) => {
        homes.set(user, {
          kind: 'name',
          hint: `${folder}${user}`,
          standIn: `${folder}user`,
          count: (homes.get(user)?.count ?? 0) + 1,
        });
        return `${folder}user`;
      })
      .replace(pattern, (found) => {
        const mask = bySpelling.get(found.toLowerCase());
        // "Will" is a name, and "will" is not.
        if (!mask || (mask.kind === 'name' && /^[a-z]+$/.test(found) && found !== mask.hint)) return found;
        mask.count++;
        return mask.standIn;
      });
  const apply = (value: unknown): unknown => {
    if (typeof value === 'string') return maskText(value);
    if (typeof value === 'number') return bySpelling.has(String(value)) ? maskText(String(value)) : value;
    if (Array.isArray(value)) return value.map(apply);
    return isRecord(value)
      ? Object.fromEntries(Object.entries(value).map(([field, item]) => [maskText(field), applyIn(field, item)]))
      : value;
  };
  const applyIn = (field: string, item: unknown): unknown => {
    const code = typeof item === 'string' || typeof item === 'number' ? String(item) : '';
    if (!SHORT_CODE_FIELD.test(field) || !/^\d{3,8}$/.test(code)) return apply(item);
    return typeof item === 'number' ? Number(maskCode(code)) : maskCode(code);
  };
  return {
    apply: <Value>(value: Value) => apply(value) as Value,
    masks: () => [...new Set([...bySpelling.values(), ...homes.values(), codes])].filter(({ count }) => count > 0),
  };
}
