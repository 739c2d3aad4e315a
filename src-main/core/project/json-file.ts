import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { memoize } from '../memoize';
import { lineAt, withoutBom } from '../text';
import { isRecord } from './frontmatter';
import { unreadableDiagnostic } from './markdown-file';
import type { FileTree, TreeFile } from './tree';
import type { Diagnostic } from './types';

type Parsed = { value: unknown } | { reason: string; line: number };

export const parseJson = memoize((file: TreeFile): Parsed => {
  const text = withoutBom(file.text ?? '');
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  } catch {
    return { reason: 'it is nested too deeply', line: 1 };
  }
  const [error] = errors;
  if (!error) return { value };
  const reason = printParseErrorCode(error.error).replace(/\B(?=[A-Z])/g, ' ');
  return { reason: reason.toLowerCase(), line: lineAt(text, error.offset) };
});

/** Empty where the file is absent or broken. A broken one is reported. */
export function readJsonObject(tree: FileTree, path: string, diagnostics: Diagnostic[] = []): Record<string, unknown> {
  const file = tree.files.get(path);
  if (!file) return {};
  if (file.text === undefined) {
    diagnostics.push(unreadableDiagnostic(path, file));
    return {};
  }
  const parsed = parseJson(file);
  if ('value' in parsed && isRecord(parsed.value)) return parsed.value;
  const { reason, line } = 'value' in parsed ? { reason: 'an object was expected', line: 1 } : parsed;
  diagnostics.push({
    path,
    line,
    code: 'json-broken',
    severity: 'error',
    message: `This file was skipped, because it is not valid JSON: ${reason}.`,
    nextStep: 'Fix the JSON at that line.',
  });
  return {};
}
