import type { TaskRow } from '../../../api/contract';
import { oneLine } from '../../text';
import { escapeMarkup } from './escape';
import type { ReportInput } from './report-input';
import * as wording from './wording';

type Outcome = 'failure' | 'error' | 'skipped' | 'passed';

interface TestCase {
  group: 'verdict' | 'tasks';
  name: string;
  outcome: Outcome;
  message: string;
  lines: string[];
  milliseconds: number;
}

const OUTCOMES: Record<string, Outcome> = {
  worse: 'failure',
  fails: 'failure',
  unclear: 'skipped',
  'not run': 'skipped',
};

function attributes(values: Record<string, string | number | boolean>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeMarkup(oneLine(String(value)))}"`)
    .join('');
}

function taskCase(task: TaskRow): TestCase {
  const { after, failure } = task;
  const finding = wording.findingOf(task);
  const message = `${finding}: ${wording.taskScore(task)}`;
  return {
    group: 'tasks',
    name: task.id,
    outcome: after.runs.length === 0 && after.errors > 0 ? 'error' : (OUTCOMES[finding] ?? 'passed'),
    message,
    lines: [
      message,
      `Prompt: ${task.prompt}`,
      ...wording.taskNotes(task),
      ...(failure ? [`Failed check: ${failure.check}`, `Expected: ${failure.expected}`, `Got: ${failure.got}`] : []),
    ],
    milliseconds: after.latencyMs ?? 0,
  };
}

/** JUnit has no place for a summary, so this case carries everything that is not about one task. */
function verdictCase(input: ReportInput): TestCase {
  const { evaluation } = input;
  const figures = wording.figuresTable(evaluation);
  const message = wording.verdictLine(evaluation);
  return {
    group: 'verdict',
    name: 'verdict',
    outcome: OUTCOMES[evaluation.verdict ?? 'not run'] ?? 'passed',
    message,
    lines: [
      message,
      ...wording.verdictSentences(evaluation),
      ...wording.warnings(evaluation),
      wording.provenance(input),
      ...(figures ? [figures.head, ...figures.rows] : []).map(([label, ...sides]) => `${label}: ${sides.join(' → ')}`),
      ...wording.errorLines(evaluation).map((line) => `Error, not counted as a failure: ${line}`),
      ...input.changes.flatMap(({ title, verdict, boundary, edits }, index) => [
        `Change ${index + 1}. ${title}: ${wording.verdictWord(verdict)}`,
        ...wording.lostFirst(boundary).map((line) => `  ${line.status}: ${line.title}. ${wording.boundaryText(line)}`),
        ...edits.map((edit) => `  file: ${wording.editLabel(edit)}`),
      ]),
      `Run it again: ${input.rerunCommand}`,
    ],
    milliseconds: 0,
  };
}

function caseXml({ group, name, outcome, message, lines, milliseconds }: TestCase): string {
  const text = escapeMarkup(lines.join('\n'));
  const output = `<system-out>${text}</system-out>`;
  const problem = `<${outcome}${attributes({ message, type: outcome })}>${text}</${outcome}>`;
  const body =
    outcome === 'passed' ? output : outcome === 'skipped' ? `<skipped${attributes({ message })}/>${output}` : problem;
  const head = attributes({ classname: `loopfold.${group}`, name, time: (milliseconds / 1000).toFixed(3) });
  return `    <testcase${head}>${body}</testcase>`;
}

export function renderJunit(input: ReportInput): string {
  const { source, stale, tasks, variant } = input.evaluation;
  const cases = [verdictCase(input), ...wording.flippedFirst(tasks).map(taskCase)];
  const count = (wanted: Outcome): number => cases.filter(({ outcome }) => outcome === wanted).length;
  const totals = {
    name: `Loopfold: ${input.projectName}${source.demo ? ' (scripted demo model)' : ''}${stale ? ' (stale)' : ''}`,
    tests: cases.length,
    failures: count('failure'),
    errors: count('error'),
    time: (cases.reduce((total, { milliseconds }) => total + milliseconds, 0) / 1000).toFixed(3),
  };
  const properties = Object.entries({ variant, ...source, stale, rerun: input.rerunCommand }).map(
    ([name, value]) => `      <property${attributes({ name, value })}/>`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites${attributes(totals)}>
  <testsuite${attributes({ ...totals, skipped: count('skipped'), timestamp: input.generatedAt.slice(0, 19) })}>
    <properties>
${properties.join('\n')}
    </properties>
${cases.map(caseXml).join('\n')}
  </testsuite>
</testsuites>
`;
}
