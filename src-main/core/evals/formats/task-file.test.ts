import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LoopfoldError } from '../../problem';
import { withoutTask, withTasks } from './task-edits';
import { readTasks } from './task-file';

const EXPECTED = [
  { id: 'late', turns: ['Where is 4417, please?'], checks: { answer_contains: ['18 March'], agents: ['shipping'] } },
  { id: 'hello', turns: ['你好'], checks: { answer_contains: ['您好'] } },
];
const YAML =
  'version: 1\ntasks:\n  # The stale date\n  - id: late\n    turns: Where is 4417, please?\n    checks: { answer_contains: 18 March, agents: shipping }\n  - id: hello\n    turns: [你好]\n    checks:\n      Answer Contains: 您好\n';
const JSON_LINES = EXPECTED.map((task) => `${JSON.stringify(task)}\n`).join('\n');
const csv = (separator) =>
  [
    'ID',
    'Prompt',
    'Expected',
    'Agent',
    '\nlate',
    '"Where is 4417, please?"',
    '18 March',
    'shipping',
    '\n',
    '',
    '\nhello',
    '你好',
    '您好',
    '\n',
  ]
    .join(separator)
    .replaceAll(`${separator}\n`, '\n');

function problemOf(text, file = 'tasks.yaml') {
  try {
    return readTasks(text, file);
  } catch (error) {
    if (error instanceof LoopfoldError) return error.problem;
    throw error;
  }
}

describe.each([
  ['YAML', YAML],
  ['the kit’s JSON lines', JSON_LINES],
  ['CSV', csv(',')],
  ['CSV with semicolons under a title', `Support tasks, March\n\n${csv(';')}`],
  ['a table with tabs', csv('\t')],
])('%s', (_, text) => {
  it('is read under any file name', () => {
    expect(readTasks(text, 'cases.txt')).toMatchObject(EXPECTED);
  });

  it('is read the same with a BOM and CRLF', () => {
    expect(readTasks(`\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`, 'cases.txt')).toEqual(readTasks(text, 'cases.txt'));
  });

  it('is read the same with carriage returns alone', () => {
    expect(readTasks(text.replaceAll('\n', '\r'), 'cases.txt')).toEqual(readTasks(text, 'cases.txt'));
  });

  it('gives tasks or a clear error wherever it is damaged', async () => {
    const splice = fc.tuple(
      fc.nat(text.length),
      fc.nat(20),
      fc.string({ unit: fc.constantFrom(...'"\'{}[]:,;\t\n\r-*&!|>#%\\0a'.split('')), maxLength: 6 }),
    );
    await fc.assert(
      fc.property(splice, ([at, length, inserted]) => {
        const result = problemOf(text.slice(0, at) + inserted + text.slice(at + length));
        expect(Array.isArray(result) || (result.file === 'tasks.yaml' && result.nextStep !== '')).toBe(true);
      }),
      { seed: 4, numRuns: 300 },
    );
  });
});

describe('a skill’s own sets', () => {
  const home = { name: 'pdf', folder: 'skills/pdf' };

  it('turns expectations into rubrics, and names the files', () => {
    const text = JSON.stringify({
      evals: [{ id: 1, prompt: 'Fill it', files: ['form.pdf'], expectations: ['Signs it'] }],
    });
    expect(readTasks(text, 'evals.json', home)).toMatchObject([
      { id: 'pdf/1', turns: ['Fill it\n\nFiles: skills/pdf/form.pdf'], checks: { judge: ['Signs it'] } },
    ]);
  });

  it('turns a trigger set into checks that the skill loads, or does not', () => {
    const text = JSON.stringify([
      { query: 'Fill it', should_trigger: true },
      { query: 'Hi', should_trigger: false },
    ]);
    expect(readTasks(text, 'triggers.json', home).map(({ checks }) => checks)).toEqual([
      { skills: ['pdf'] },
      { forbidden_skills: ['pdf'] },
    ]);
  });
});

describe('bad tasks', () => {
  it.each([
    ['a broken line', `${JSON_LINES}{"id": "x",\n`, 4, /not valid JSON/],
    ['a misspelt check', YAML.replace('agents:', 'agnets:'), 4, /`agnets` is not a known key/],
    ['a misspelt column', 'prompt,expceted\nHi,Hello\n', 1, /`expceted` is not known/],
    ['an unquoted comma', 'prompt,expected\nHi, there,Hello\n', 2, /more cells than the header/],
    ['a bad pattern', '- id: a\n  turns: Hi\n  checks: { answer_includes: "(" }\n', 1, /invalid check/],
    ['a repeated id', YAML.replace('id: hello', 'id: late'), undefined, /2 tasks have the id "late"/],
    ['a newer format', YAML.replace('version: 1', 'version: 2'), undefined, /newer Loopfold/],
  ])('names the line and the cause of %s', (_, text, line, message) => {
    const problem = problemOf(text);
    expect([problem.line, problem.message]).toEqual([line, expect.stringMatching(message)]);
  });

  it('refuses aliases that multiply without end', () => {
    const levels = Array.from(
      { length: 12 },
      (_, level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`).join(', ')}]`,
    );
    expect(problemOf(`a0: &a0 [x]\n${levels.join('\n')}\ntasks: []\n`).message).toMatch(/cannot be read/);
  });
});

describe('editing the shared set', () => {
  it('keeps comments and line endings', () => {
    const [late] = readTasks(YAML, 'tasks.yaml');
    const edited = withoutTask(withTasks(YAML.replaceAll('\n', '\r\n'), [{ ...late, guard: true }], 'late'), 'hello');
    expect(edited).toContain('# The stale date\r\n');
    expect(readTasks(edited, 'tasks.yaml')).toEqual([{ ...late, guard: true }]);
  });

  it('gives back any text that was saved', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'a 1:#"\'\n-{}[],|>&*退'.split('')), minLength: 1 }), (text) => {
        const task = {
          id: 'a',
          turns: [`${text}a${text}`],
          tags: [],
          fixtures: [],
          checks: { answer_contains: [`${text}a`] },
        };
        expect(readTasks(withTasks(null, [task]), 'tasks.yaml')).toEqual([task]);
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});

describe('text that YAML would alter', () => {
  const fileWith = (lines) => `tasks:\n  - id: a\n    turns: Hi\n    ${lines}\n`;

  it('keeps numbers as written where text is meant, also through an edit', () => {
    const text = fileWith(
      'checks: { answer_contains: [1.50, 007, 1e3, True], actions: [{ name: pay, args: { id: 0042, long: 12345678901234567891, sum: 1.50, time: 2.0 } }] }',
    );
    for (const source of [text, withoutTask(text, 'other')])
      expect(readTasks(source, 'tasks.yaml')[0].checks).toEqual({
        answer_contains: ['1.50', '007', '1e3', 'True'],
        actions: [{ name: 'pay', args: { id: '0042', long: '12345678901234567891', sum: 1.5, time: 2 } }],
      });
  });

  it.each([
    'customer: Ann #4431',
    'checks:\n      answer_contains: #4431',
    'checks:\n      answer_lacks:\n        - order #4431',
  ])('refuses %j, which would lose its number', (lines) =>
    expect(() => readTasks(fileWith(lines), 'tasks.yaml')).toThrow('YAML takes "#4431" for a comment'),
  );

  it('accepts a real comment', () => {
    expect(readTasks(fileWith('customer: Ann # 4431 is hers'), 'tasks.yaml')[0].customer).toBe('Ann');
  });

  it('refuses a blank check, which could not fail', () => {
    expect(() => readTasks(fileWith("checks: { answer_contains: '' }"), 'tasks.yaml')).toThrow('a blank text');
  });
});

it('names the rows of a table without ids after its file', () => {
  expect(readTasks('prompt\nHi\n', '/sheets/Refunds (2).csv').map(({ id }) => id)).toEqual(['Refunds-2-1']);
});

it.each([
  ['rows.csv', `Title\nprompt\n${'Hi\n,\n'.repeat(50_001)}`],
  ['golden.jsonl', '{"turns": "Hi"}\n'.repeat(50_001)],
  ['tasks.json', JSON.stringify(Array(50_001).fill({ turns: 'Hi' }))],
])('refuses more tasks than the limit in %s', (file, text) => {
  expect(() => readTasks(text, file)).toThrow('more than 50,000 tasks');
});
