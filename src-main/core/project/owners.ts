import ignore, { type Ignore } from 'ignore';
import { memoize } from '../memoize';
import { withoutBom } from '../text';
import { type FileTree, folderOf, joinPath, selfAndFolders, type TreeFile } from './tree';

/** In GitHub's order of precedence. */
const CODEOWNERS_PATHS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

export interface OwnerRule {
  /** Zero-based. */
  line: number;
  pattern: string;
  owners: string[];
}

/** A pattern that names one place, such as `/skills/returns/`. */
const ONE_PLACE = /^\/[^*?[\\!]+$/;

/** The rules by the place that they name. Those that can match anywhere are under the empty path. */
const parseRules = memoize((file: TreeFile): Map<string, OwnerRule[]> => {
  const rules = withoutBom(file.text ?? '')
    .split('\n')
    .flatMap((text, line) => {
      const [pattern, ...owners] = text.replace(/(^|\s)#.*/s, '').match(/(?:\\.|\S)+/g) ?? [];
      return pattern ? [{ line, pattern, owners }] : [];
    });
  return Map.groupBy(rules, ({ pattern }) => (ONE_PLACE.test(pattern) ? joinPath(pattern) : ''));
});

const matcherOf = memoize(({ pattern }: OwnerRule): Ignore => ignore({ ignorecase: false }).add(pattern));

function matches(rule: OwnerRule, path: string): boolean {
  // Such a rule is tried only on the place that it names, and on what lies below.
  if (ONE_PLACE.test(rule.pattern) && rule.pattern !== `/${path}/`) return true;
  // Unlike git, GitHub does not let `docs/*` reach into the folders below.
  const isTooDeep = rule.pattern.endsWith('/*') && folderOf(path) !== '' && matcherOf(rule).ignores(folderOf(path));
  return !isTooDeep && matcherOf(rule).ignores(path);
}

export function codeownersPath(tree: FileTree): string | undefined {
  return CODEOWNERS_PATHS.find((path) => tree.files.has(path));
}

/** The last rule that matches decides. */
export function ownerRuleFor(tree: FileTree, path: string): OwnerRule | undefined {
  const file = tree.files.get(codeownersPath(tree) ?? '');
  if (!file || !ignore.isPathValid(path)) return undefined;
  return [...selfAndFolders(path)]
    .flatMap((place) => parseRules(file).get(place) ?? [])
    .sort((first, second) => second.line - first.line)
    .find((rule) => matches(rule, path));
}

export function ownersOf(tree: FileTree, path: string): string[] {
  return ownerRuleFor(tree, path)?.owners ?? [];
}
