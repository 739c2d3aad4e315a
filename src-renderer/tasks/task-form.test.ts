import { expect, test } from 'vitest';
import { BLANK_TASK, fromForm, toForm } from './task-form';

test('a task comes back from its form unchanged', () => {
  const task = {
    id: 'refund',
    turns: ['Refund it.', 'Order 4417,\nplease.'],
    tags: ['returns', 'guard'],
    customer: 'C-1042',
    never_break: true,
    user: { brief: 'Impatient', max_turns: 3 },
    declines: ['refund'],
    notes: { plan: 'Gold' },
    fixtures: [
      { tool: 'refund', args: { id: 1 }, result: { ok: false }, is_error: true },
      { tool: 'note', result: '{"stays": "text"}' },
    ],
    checks: {
      answer_contains: ['a, b'],
      answer_schema: { type: 'object' },
      actions: [],
      only_expected_writes: true,
      tools_in_order: [{ name: 'find' }, { name: 'refund', args: { id: 1 } }],
      judge: ['Is polite.\nGives a date.'],
      file_contains: { 'a.txt': ['one', 'two'] },
      commands: [{ run: 'npm test' }, { run: 'false', exit_code: 1 }],
    },
  };
  expect(fromForm(toForm(task))).toEqual(task);
});

test('names the arguments that are not JSON', () => {
  const form = { ...toForm(BLANK_TASK), checks: [{ kind: 'tools' as const, value: 'refund', args: '{id' }] };
  expect(() => fromForm(form)).toThrow('the arguments of refund');
});

test('an edit keeps every field that the editor has no control for', () => {
  const task = {
    ...BLANK_TASK,
    id: 'old',
    turns: ['Hi'],
    tags: ['one, with a comma'],
    later_field: { deep: [1] },
    fixtures: [{ tool: 'a', result: 'b', later_field: 2 }],
    checks: { later_check: [{ x: 1 }], tools: [{ name: 'a', later_field: 3 }] },
  };
  expect(fromForm({ ...toForm(task), id: 'new' })).toEqual({ ...task, id: 'new' });
});

test('a check whose rows were removed is gone', () => {
  const form = toForm({ ...BLANK_TASK, checks: { agents: ['a'], only_expected_writes: true } });
  expect(fromForm({ ...form, checks: [] }).checks).toEqual({});
});
