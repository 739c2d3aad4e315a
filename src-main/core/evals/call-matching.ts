import { isRecord } from '../project/frontmatter';
import { ruleCovers, shortToolName } from '../project/tool-names';
import type { ExpectedCall } from './task';

/** A task may name a tool in full, by its last part, or by its server. */
export function namesTool(written: string, tool: string): boolean {
  return written === shortToolName(tool) || ruleCovers(written, tool);
}

function isSameValue(expected: unknown, actual: unknown): boolean {
  if (Array.isArray(expected) && Array.isArray(actual)) {
    return expected.length === actual.length && expected.every((item, index) => isSameValue(item, actual[index]));
  }
  if (isRecord(expected) && isRecord(actual)) {
    const keys = new Set([...Object.keys(expected), ...Object.keys(actual)]);
    return [...keys].every((key) => isSameValue(expected[key], actual[key]));
  }
  // YAML reads an unquoted order number as a number, and the tool takes it as text.
  return expected === actual || (typeof expected === 'number' && String(expected) === actual);
}

function isSameArgument(expected: unknown, actual: unknown): boolean {
  if (typeof expected !== 'string' || actual === undefined) return isSameValue(expected, actual);
  return (typeof actual === 'string' ? actual : JSON.stringify(actual)).toLowerCase().includes(expected.toLowerCase());
}

export function matchesCall(expected: ExpectedCall, call: { name: string; input: Record<string, unknown> }): boolean {
  return (
    namesTool(expected.name, call.name) &&
    Object.entries(expected.args ?? {}).every(([key, value]) => isSameArgument(value, call.input[key]))
  );
}

export function matchesExactly(args: Record<string, unknown> | undefined, input: Record<string, unknown>): boolean {
  return isSameValue(args ?? {}, input);
}
