import ignore, { type Ignore } from 'ignore';
import { memoize } from '../memoize';
import { withoutBom } from '../text';
import type { FileTree, TreeFile } from './tree';

/** In GitHub's order of precedence. */
const CODEOWNERS_PATHS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

export interface OwnerRule {
  /** Zero-based. */
  line: number;
  pattern: string;
  owners: string[];
  matcher: Ignore;
}

const parseRules = memoize((file: TreeFile): OwnerRule[] =>
  withoutBom(file.text ?? '')
    .split('\n')
    .flatMap((text, line) => {
      const [pattern, ...owners] = text.replace(/(^|\s)#.*/s, '').match(/(?:\\.|\S)+/g) ?? [];
      return pattern ? [{ line, pattern, owners, matcher: ignore({ ignorecase: false }).add(pattern) }] : [];
    }),
);

export function codeownersPath(tree: FileTree): string | undefined {
  return CODEOWNERS_PATHS.find((path) => tree.files.has(path));
}

/** The last rule that matches decides. */
export function ownerRuleFor(tree: FileTree, path: string): OwnerRule | undefined {
  const file = tree.files.get(codeownersPath(tree) ?? '');
  return file && parseRules(file).findLast((rule) => rule.matcher.ignores(path));
}

export function ownersOf(tree: FileTree, path: string): string[] {
  return ownerRuleFor(tree, path)?.owners ?? [];
}
