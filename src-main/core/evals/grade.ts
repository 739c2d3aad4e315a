import type { Variant } from '../changes/plan';
import { type NodeId, nodeName } from '../graph/types';
import { schemaFault } from '../json-schema';
import { parseJsonAnswer } from '../project/tool-contract';
import { shortToolName } from '../project/tool-names';
import { oneLine, shorten } from '../text';
import { actionsOf, type CallSummary, routeOf, type RunSummary, usedNode } from '../trace/summary';
import { matchesCall, namesTool } from './call-matching';
import { outcomeChecks } from './outcome-checks';
import { isMergedAway, routeTargets } from './routes';
import type { Checks, ExpectedCall } from './task';

export interface CheckResult {
  /** Such as "answer contains 18 March". */
  check: string;
  /** The task's key that asked for it, or `finished` for a run that ended without an answer. */
  key: keyof Checks | 'finished';
  ok: boolean;
  expected: string;
  got: string;
}

export interface Judgment {
  ok: boolean;
  reason: string;
}

export interface Grading {
  variant: Variant;
  /** Of the whole plan, which may go on past the variant. */
  lastMerge: Variant;
  /** The first case-blind match, or null. Throws for a pattern that runs away. */
  firstMatch: (pattern: string, text: string) => string | null;
  judgmentOf(rubric: string): Judgment | undefined;
}

export const ROUTE_CHECKS = new Set<CheckResult['key']>([
  'agents',
  'forbidden_agents',
  'skills',
  'forbidden_skills',
  'tools',
  'tools_in_order',
  'forbidden_tools',
]);

const LONGEST_QUOTE = 400;

function quote(text: string): string {
  return shorten(oneLine(text), LONGEST_QUOTE) || 'nothing';
}

/** A model writes “can’t” where a task has "can't", and `answer_lacks` would pass on that difference. */
function plain(text: string): string {
  return oneLine(text.normalize('NFKC'))
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\u2010-\u2013\u2212]/g, '-')
    .toLowerCase();
}

function describeCall(name: string, args: Record<string, unknown> = {}): string {
  return Object.keys(args).length > 0 ? `${shortToolName(name)} ${JSON.stringify(args)}` : shortToolName(name);
}

function describeCalls(calls: CallSummary[]): string {
  return quote(calls.map(({ name, input }) => describeCall(name, input)).join(', '));
}

function describeNodes(nodes: NodeId[]): string {
  return nodes.map((node) => node.replace(':', ' ')).join(' or ');
}

function* answerChecks(checks: Checks, { replies }: RunSummary, { firstMatch }: Grading): Generator<CheckResult> {
  const answer = replies.join('\n');
  const got = quote(answer);
  const contains = (text: string): boolean => plain(answer).includes(plain(text));
  for (const text of checks.answer_contains ?? []) {
    yield { key: 'answer_contains', check: `answer contains ${text}`, ok: contains(text), expected: text, got };
  }
  for (const text of checks.answer_lacks ?? []) {
    yield { key: 'answer_lacks', check: `answer lacks ${text}`, ok: !contains(text), expected: `no “${text}”`, got };
  }
  for (const pattern of checks.answer_includes ?? []) {
    yield {
      key: 'answer_includes',
      check: `answer matches /${pattern}/`,
      ok: firstMatch(pattern, answer) !== null,
      expected: `/${pattern}/`,
      got,
    };
  }
  for (const pattern of checks.answer_excludes ?? []) {
    yield {
      key: 'answer_excludes',
      check: `answer does not match /${pattern}/`,
      ok: firstMatch(pattern, answer) === null,
      expected: `no /${pattern}/`,
      got,
    };
  }
  if (checks.answer_schema) {
    const value = parseJsonAnswer(replies.at(-1) ?? '');
    const fault = value === undefined ? `not JSON: ${got}` : schemaFault(checks.answer_schema, value);
    yield {
      key: 'answer_schema',
      check: 'answer fits the schema',
      ok: fault === null,
      expected: quote(JSON.stringify(checks.answer_schema)),
      got: fault ?? got,
    };
  }
}

function isInOrder(expected: ExpectedCall[], calls: CallSummary[]): boolean {
  let next = 0;
  for (const call of calls) {
    const wanted = expected[next];
    if (wanted && matchesCall(wanted, call)) next++;
  }
  return next === expected.length;
}

function* callChecks(checks: Checks, summary: RunSummary): Generator<CheckResult> {
  const actions = actionsOf(summary);
  const calls = summary.toolCalls.filter(({ source }) => source !== 'refused');
  const groups = [
    { wanted: 'actions', forbidden: 'forbidden_actions', verb: 'does', made: actions },
    { wanted: 'tools', forbidden: 'forbidden_tools', verb: 'calls', made: calls },
  ] as const;
  for (const { wanted, forbidden, verb, made } of groups) {
    for (const call of checks[wanted] ?? []) {
      const expected = describeCall(call.name, call.args);
      yield {
        key: wanted,
        check: `${verb} ${expected}`,
        ok: made.some((other) => matchesCall(call, other)),
        expected,
        got: describeCalls(made),
      };
    }
    for (const name of checks[forbidden] ?? []) {
      const offending = made.filter((call) => namesTool(name, call.name));
      yield {
        key: forbidden,
        check: `never ${verb} ${name}`,
        ok: offending.length === 0,
        expected: `no ${name}`,
        got: describeCalls(offending),
      };
    }
  }
  if (checks.only_expected_writes) {
    const unexpected = actions.filter((action) => !checks.actions?.some((call) => matchesCall(call, action)));
    yield {
      key: 'only_expected_writes',
      check: 'makes only the expected writes',
      ok: unexpected.length === 0,
      expected: 'no other write',
      got: describeCalls(unexpected),
    };
  }
  if (checks.tools_in_order) {
    const expected = checks.tools_in_order.map(({ name, args }) => describeCall(name, args)).join(', then ');
    yield {
      key: 'tools_in_order',
      check: `calls ${expected}`,
      ok: isInOrder(checks.tools_in_order, calls),
      expected,
      got: describeCalls(calls),
    };
  }
}

function* routeChecks(checks: Checks, summary: RunSummary, { variant, lastMerge }: Grading): Generator<CheckResult> {
  const got = routeOf(summary).map(nodeName).join(', ') || 'the main loop alone';
  for (const kind of ['agent', 'skill'] as const) {
    for (const name of checks[`${kind}s`] ?? []) {
      const targets = routeTargets(variant, lastMerge, kind, name);
      yield {
        key: `${kind}s`,
        check: `uses ${name}`,
        ok: targets.some((target) => usedNode(summary, target)),
        expected: describeNodes(targets),
        got,
      };
    }
    for (const name of (checks[`forbidden_${kind}s`] ?? []).filter((written) => !isMergedAway(variant, written))) {
      const targets = routeTargets(variant, lastMerge, kind, name);
      yield {
        key: `forbidden_${kind}s`,
        check: `does not use ${name}`,
        ok: !targets.some((target) => usedNode(summary, target)),
        expected: `no ${describeNodes(targets)}`,
        got,
      };
    }
  }
}

/** A run passes when every result is ok. Null while a rubric still awaits the judge. */
export function grade(checks: Checks, summary: RunSummary, grading: Grading): CheckResult[] | null {
  const results = [
    ...answerChecks(checks, summary, grading),
    ...callChecks(checks, summary),
    ...routeChecks(checks, summary, grading),
    ...outcomeChecks(checks, summary, grading.variant.project.tree),
  ];
  if (summary.stop)
    return [{ key: 'finished', check: 'finishes', ok: false, expected: 'an answer', got: summary.stop }, ...results];
  for (const rubric of checks.judge ?? []) {
    const judgment = grading.judgmentOf(rubric);
    if (!judgment) return null;
    results.push({ key: 'judge', check: `judge: ${rubric}`, ok: judgment.ok, expected: rubric, got: judgment.reason });
  }
  return results;
}
