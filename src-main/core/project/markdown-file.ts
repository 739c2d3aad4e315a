import { memoize } from '../memoize';
import { type Frontmatter, parseFrontmatter } from './frontmatter';
import type { TreeFile } from './tree';
import type { Diagnostic } from './types';

/** Variants share the files that a change leaves alone, so each is parsed once. */
export const frontmatterOf = memoize((file: TreeFile): Frontmatter | null => parseFrontmatter(file.text ?? ''));

export function unreadableDiagnostic(path: string, file: TreeFile): Diagnostic {
  return {
    path,
    code: 'unreadable',
    severity: 'error',
    message: `This file was skipped: ${file.unreadable ?? 'it could not be read'}.`,
    nextStep: 'Make it a readable UTF-8 text file within the size limit.',
  };
}

export function syntaxDiagnostics(path: string, frontmatter: Frontmatter, whenBroken: string): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  if (frontmatter.error) {
    const isBroken = frontmatter.syntax === 'broken';
    diagnostics.push({
      path,
      line: frontmatter.error.line,
      code: isBroken ? 'yaml-broken' : 'yaml-recovered',
      severity: isBroken ? 'error' : 'note',
      message: `The frontmatter is not valid YAML (${frontmatter.error.message}). ${isBroken ? whenBroken : 'Claude Code still reads it.'}`,
      nextStep: 'Put the value in quotes, or write it as an indented block after `|`.',
    });
  }
  if (frontmatter.longFence) {
    diagnostics.push({
      path,
      line: frontmatter.closingLine + 1,
      code: 'non-standard-fence',
      severity: 'note',
      message: 'The frontmatter ends with more than three hyphens.',
      nextStep: 'End it with exactly `---`.',
    });
  }
  return diagnostics;
}

/** For a file with no frontmatter that was plainly meant to have some. */
export function fenceDiagnostics(path: string, text: string, outcome = 'skips this file'): Diagnostic[] {
  const opening = /^\uFEFF?(\s*)---\s*\n\s*[\w-]+:/.exec(text);
  if (!opening) return [];
  const [cause, nextStep] = opening[1]
    ? ['Blank space comes before the frontmatter', 'Make `---` the first line.']
    : ['The frontmatter never ends', 'Add a `---` line after its last field.'];
  const message = `${cause}, so Claude Code ${outcome}.`;
  return [{ path, line: 1, code: 'frontmatter-fence', severity: 'error', message, nextStep }];
}
