import { expect, test } from 'vitest';
import { BLANK_TASK, fromForm, toForm } from './task-form';

test('a task comes back from its form unchanged', () => {
  const task = {
    id: 'refund',
    turns: ['Refund it.', 'Order 4417,\nplease.'],
    tags: ['returns', 'guard'],
    customer: 'C-1042',
    never_break: true,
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
    },
  };
  expect(fromForm(toForm(task))).toEqual(task);
});

test('names the arguments that are not JSON', () => {
  const form = { ...toForm(BLANK_TASK), checks: [{ kind: 'tools' as const, value: 'refund', args: '{id' }] };
  expect(() => fromForm(form)).toThrow('the arguments of refund');
});
