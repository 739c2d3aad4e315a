import { parseXml, XmlElement } from '@rgrove/parse-xml';
import * as fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, it } from 'vitest';
import { renderReport, type ReportInput } from './render-report';
import { brokenFold, taskRow } from './testing/report-inputs';

const FORMATS = ['html', 'markdown', 'junit'] as const;
const AWKWARD = [
  ...'<script> <img/src=x> </details> </pre> ]]> <!-- &amp; " | \\ ` ``` ~~~ ** _ # - 1. > [a](b) ![a](b)'.split(' '),
  '@team',
  'https://a.test',
  ' ',
  '\n',
  '\n\n',
  '\r',
  '\0',
  '\x1b',
  '\ud800',
  '\uffff',
  '订单',
];
const awkwardText = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 8 }).map((parts) => parts.join(''));
const forAwkwardText = (check: (input: ReportInput) => void) =>
  fc.assert(
    fc.property(awkwardText, (text) => {
      check(brokenFold(text));
    }),
    { seed: 4, numRuns: 300 },
  );

/** Names in backticks may come and go. No other element may. */
const tagsOf = (html: string) => html.match(/<(?!\/?(code|ins|del|span)>)[^\s>]+/g);
const elementsIn = (parent: XmlElement) => parent.children.filter((child) => child instanceof XmlElement);
const suiteOf = (input: ReportInput) => elementsIn(parseXml(renderReport('junit', input)).root!)[0]!;
const casesOf = (input: ReportInput) =>
  elementsIn(suiteOf(input))
    .filter(({ name }) => name === 'testcase')
    .map((testCase) => [testCase.attributes.name, elementsIn(testCase)[0]?.name]);

function withEvaluation(update: Partial<ReportInput['evaluation']>): ReportInput {
  const input = brokenFold();
  return { ...input, evaluation: { ...input.evaluation, ...update } };
}

describe.each(FORMATS)('a report in %s', (format) => {
  it('holds the verdict, the evidence, where it came from and how to rerun it', () => {
    const report = renderReport(format, brokenFold());
    const wanted = [
      'Worse: delivery-date fell from 12/12 to 6/12',
      'The failed runs skipped',
      'Had to ask shipping',
      'Seen in 6 of 12 runs',
      'By 14 March.',
      '81% (65% to 100%)',
      'pass^3',
      '27.3 s',
      '0.031',
      '2 × 529 overloaded',
      'scripted demo model (as claude-sonnet-5-6), built-in runner',
      'Stale',
      '3 hours old',
      'loopfold check . --fresh',
    ];
    expect(wanted.filter((text) => !report.includes(text))).toEqual([]);
    expect(report).toMatch(/Cost per run.*0\.031.*unknown/);
    expect(report.indexOf('warranty')).toBeLessThan(report.indexOf('refund'));
  });

  it('copes with no runs, and with no side before', () => {
    const empty = withEvaluation({ before: null, after: null, verdict: null, headline: '', tasks: [] });
    expect(renderReport(format, empty)).toMatch(/Not checked[^]*has no runs yet/);
    const alone = renderReport(format, withEvaluation({ before: null, verdict: null }));
    expect(alone).toContain('81%');
    expect(alone).not.toMatch(/Before|undefined|NaN/);
  });
});

describe('text stays text', () => {
  it('in HTML', async () => {
    const expected = tagsOf(renderReport('html', brokenFold()));
    await forAwkwardText((input) => expect(tagsOf(renderReport('html', input))).toEqual(expected));
  });

  it('in Markdown', async () => {
    const htmlOf = (input: ReportInput) => marked.parse(renderReport('markdown', input), { async: false });
    const expected = tagsOf(htmlOf(brokenFold()));
    await forAwkwardText((input) => {
      expect(tagsOf(htmlOf(input))).toEqual(expected);
      expect(htmlOf(input).replace(/<code[^]*?<\/code>/g, '')).not.toContain('@team');
    });
  });

  it('in XML', () => forAwkwardText((input) => expect(casesOf(input)).toHaveLength(4)));
});

it('fits a large report into a comment, keeping the verdict, the changes and the command', () => {
  const tasks = Array.from({ length: 2000 }, (_, index) => taskRow(`task-${index}`, 'worse', 6));
  const input = withEvaluation({ tasks });
  input.changes[0]!.edits.push({ path: 'big.md', before: null, after: 'A line.\n'.repeat(20_000) });
  const report = renderReport('markdown', input);
  expect(report.length).toBeLessThan(65_000);
  expect(report).toMatch(/^## Worse[^]*task-0[^]*Had to ask shipping[^]*loopfold check[^]*Left out to fit/);
});

describe('JUnit', () => {
  it('fails what is worse and skips what is unclear', () => {
    expect(casesOf(brokenFold())).toEqual([
      ['verdict', 'failure'],
      ['delivery-date', 'failure'],
      ['warranty', 'skipped'],
      ['refund', 'system-out'],
    ]);
    expect(suiteOf(brokenFold()).attributes).toMatchObject({ tests: '4', failures: '2', skipped: '1', errors: '0' });
  });

  it('judges a variant alone by its own runs, and keeps errors apart', () => {
    const crashed = taskRow('crashed', 'unrun', 0, 0);
    crashed.after.errors = 3;
    const tasks = [taskRow('flaky', 'same', 6), crashed].map((task) => ({ ...task, before: null }));
    expect(casesOf(withEvaluation({ before: null, verdict: null, tasks }))).toEqual([
      ['verdict', 'skipped'],
      ['flaky', 'failure'],
      ['crashed', 'error'],
    ]);
  });
});
