import { similarPairs, type SimilarPair } from '../../audit/overlap';
import { countShared, findConflicts, type Statement, statementsOf } from '../../changes/boundary/conflicts';
import type { Evidence } from '../../changes/callers/text-calls';
import { memoize } from '../../memoize';
import type { Project } from '../../project/types';
import { shorten } from '../../text';
import { systemPromptFiles } from '../prompts';
import type { LibraryFinding } from '../types';
import { clustersOf } from './clusters';
import { stemsOf } from './stems';

const CANDIDATE_OVERLAP = 0.5;
const REPEAT_OVERLAP = 0.85;
/** A sentence with no "must" or "never" is a rule only if it says enough to be one. */
const FEWEST_TERMS = { rule: 2, other: 5 };
const LONGEST_QUOTE = 90;
const LONGEST_PARAGRAPH = 4000;
/** A rule with one of these holds only sometimes, so its opposite may hold at other times. */
const CONDITION = /\b(if|when|unless|except|until|without|before|after|only)\b|如果|除非|除了|之前|之后/gi;

export interface RuleProblem {
  kind: 'repeated' | 'conflicting';
  /** Two or more sentences of the system prompt. */
  rules: Required<Evidence>[];
}

/** A line longer than any paragraph is pasted data, and holds no rule. */
function withoutDataLines(body: string): string {
  return body.replace(/^.+/gm, (line) => (line.length > LONGEST_PARAGRAPH ? '' : line));
}

function conditionsOf({ text }: Statement): string {
  return text.toLowerCase().match(CONDITION)?.join() ?? '';
}

function namesIn({ text }: Statement): string {
  return text.match(/`[^`]+`/g)?.join() ?? '';
}

function repeats(first: Statement, second: Statement): boolean {
  const shared = countShared(first.terms, second.terms);
  return (
    first.forbids === second.forbids &&
    first.numbers === second.numbers &&
    shared >= FEWEST_TERMS[first.isRule || second.isRule ? 'rule' : 'other'] &&
    (2 * shared) / (first.terms.size + second.terms.size) >= REPEAT_OVERLAP &&
    !differInSubject(first, second)
  );
}

/** "Refund within 30 days" and "Exchange within 60 days" each have a word of their own, and so two subjects. */
function differInSubject(first: Statement, second: Statement): boolean {
  const shared = countShared(first.terms, second.terms);
  const [ours, theirs] = [namesIn(first), namesIn(second)];
  return (first.terms.size > shared && second.terms.size > shared) || (ours !== '' && theirs !== '' && ours !== theirs);
}

function conflicts(first: Statement, second: Statement): boolean {
  return (
    findConflicts([first], [second]).length > 0 &&
    conditionsOf(first) === conditionsOf(second) &&
    !differInSubject(first, second)
  );
}

/** Rules of the main loop's system prompt that are stated twice, or that contradict each other. */
export const systemPromptRuleProblems = memoize((project: Project): RuleProblem[] => {
  const statements = systemPromptFiles(project)
    .flatMap(({ path, body, firstLine }) =>
      statementsOf(path, withoutDataLines(body)).map((statement) => ({
        ...statement,
        terms: stemsOf(statement.terms),
        line: statement.line + firstLine - 1,
      })),
    )
    .filter(({ text, terms }) => terms.size >= FEWEST_TERMS.rule && !/^\||[:：]\**$/.test(text));
  const pairs = similarPairs(
    statements.map(({ terms }) => [...terms].join(' ')),
    CANDIDATE_OVERLAP,
    1,
  );
  const problems = (kind: RuleProblem['kind'], holds: typeof repeats): RuleProblem[] => {
    const isSuch = ({ first, second }: SimilarPair): boolean => holds(statements[first]!, statements[second]!);
    return clustersOf(pairs.filter(isSuch)).map(({ members }) => ({
      kind,
      rules: members.map((index) => statements[index]!).map(({ path, line, text }) => ({ path, line, text })),
    }));
  };
  return [...problems('conflicting', conflicts), ...problems('repeated', repeats)];
});

export function ruleFindings(project: Project): LibraryFinding[] {
  return systemPromptRuleProblems(project).map(({ kind, rules }) => {
    const isRepeat = kind === 'repeated';
    const quotes = [...new Set(rules.map(({ text }) => `“${shorten(text, LONGEST_QUOTE)}”`))];
    return {
      id: `${kind}:${rules[0]?.path}:${rules[0]?.line}`,
      kind: isRepeat ? 'repeated-rule' : 'conflicting-rules',
      severity: isRepeat ? 'note' : 'warning',
      message: isRepeat
        ? `The system prompt says ${quotes[0]} ${rules.length === 2 ? 'twice' : `${rules.length} times`}.`
        : `The system prompt says both ${quotes[0]} and ${quotes[1]}`,
      skills: [],
      evidence: rules,
      actions: rules
        .toReversed()
        .slice(0, 5)
        .map((rule) => ({ kind: 'drop-rule', ...rule })),
    };
  });
}
