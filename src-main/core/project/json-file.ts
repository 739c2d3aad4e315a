import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { memoize } from '../memoize';
import { lineAt, withoutBom } from '../text';
import { isRecord } from './frontmatter';
import { unreadableDiagnostic } from './markdown-file';
import type { FileTree, TreeFile } from './tree';
import type { Diagnostic } from './types';

type Parsed = { value: Record<string, unknown> } | { reason: string; line: number };

const parseObject = memoize((file: TreeFile): Parsed => {
  const text = withoutBom(file.text ?? '');
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  } catch {
    return { reason: 'it is nested too deeply', line: 1 };
  }
  const [error] = errors;
  if (!error) return isRecord(value) ? { value } : { reason: 'an object was expected', line: 1 };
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
  const parsed = parseObject(file);
  if ('value' in parsed) return parsed.value;
  diagnostics.push({
    path,
    line: parsed.line,
    code: 'json-broken',
    severity: 'error',
    message: `This file was skipped, because it is not valid JSON: ${parsed.reason}.`,
    nextStep: 'Fix the JSON at that line.',
  });
  return {};
}
