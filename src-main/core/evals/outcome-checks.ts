import picomatch from 'picomatch';
import { type FileTree, joinPath, textAt } from '../project/tree';
import { listWords, withLineEnding } from '../text';
import type { RunSummary } from '../trace/summary';
import type { CheckResult } from './grade';
import type { Checks } from './task';

type Outcome = NonNullable<RunSummary['outcome']>;

/** A pattern also stands for all that lies in a folder of that name. */
function matcherOf(pattern: string): (path: string) => boolean {
  const glob = joinPath(pattern);
  const matches = picomatch(glob === '' ? '**' : [glob, `${glob}/**`], { dot: true });
  return (path) => path === glob || matches(path);
}

function* changeChecks(checks: Checks, { files }: Outcome): Generator<CheckResult> {
  const paths = files.map(({ path }) => path);
  const named = (some: string[]): string => listWords(some) || 'no file';
  for (const pattern of checks.files_changed ?? [])
    yield {
      key: 'files_changed',
      check: `changes ${pattern}`,
      ok: paths.some(matcherOf(pattern)),
      expected: pattern,
      got: named(paths),
    };
  for (const pattern of checks.files_unchanged ?? []) {
    const changed = paths.filter(matcherOf(pattern));
    yield {
      key: 'files_unchanged',
      check: `leaves ${pattern} alone`,
      ok: changed.length === 0,
      expected: `no change to ${pattern}`,
      got: named(changed),
    };
  }
  if (checks.only_expected_files) {
    const expected = (checks.files_changed ?? []).map(matcherOf);
    const others = paths.filter((path) => !expected.some((matches) => matches(path)));
    yield {
      key: 'only_expected_files',
      check: 'changes only the expected files',
      ok: others.length === 0,
      expected: 'no other file',
      got: named(others),
    };
  }
}

function* contentChecks(checks: Checks, { files }: Outcome, tree: FileTree): Generator<CheckResult> {
  for (const [key, verb] of [
    ['file_contains', 'contains'],
    ['file_lacks', 'lacks'],
  ] as const)
    for (const [path, texts] of Object.entries(checks[key] ?? {})) {
      const changed = files.find((file) => file.path === joinPath(path));
      const isAbsent = changed ? changed.change === 'deleted' : !tree.files.has(joinPath(path));
      const content = changed ? changed.text : textAt(tree, joinPath(path));
      for (const text of texts) {
        const holds =
          typeof content === 'string' ? withLineEnding(content, '\n').includes(withLineEnding(text, '\n')) : null;
        const unread = isAbsent ? 'no such file' : 'a file that is not text, or too large to keep';
        yield {
          key,
          check: `${path} ${verb} ${text}`,
          ok: key === 'file_contains' ? holds === true : holds === false || isAbsent,
          expected: key === 'file_contains' ? text : `no “${text}”`,
          got:
            holds === null ? unread : `${changed ? 'a changed' : 'an unchanged'} file ${holds ? 'with' : 'without'} it`,
        };
      }
    }
}

function* commandChecks(checks: Checks, { commands }: Outcome): Generator<CheckResult> {
  for (const [index, { run, exit_code: expected = 0 }] of (checks.commands ?? []).entries()) {
    const result = commands[index];
    const ending = result?.exitCode === null ? 'it was stopped' : `exit code ${result?.exitCode}`;
    yield {
      key: 'commands',
      check: `${run} exits with ${expected}`,
      ok: result?.exitCode === expected,
      expected: `exit code ${expected}`,
      got: result ? `${ending}${result.output && `: ${result.output}`}` : 'it was not run',
    };
  }
}

/** A run with no outcome changed nothing, so its files are the variant's own. */
export function outcomeChecks(
  checks: Checks,
  { outcome = { files: [], commands: [] } }: RunSummary,
  tree: FileTree,
): CheckResult[] {
  return [...changeChecks(checks, outcome), ...contentChecks(checks, outcome, tree), ...commandChecks(checks, outcome)];
}
