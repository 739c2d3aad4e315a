import { expect, test } from 'vitest';
import { findSteps, indentIfJson, inputOf } from './step-words';
import { agent, asks, reply, run, tool, user } from './testing/traces';

const steps = run(user(), asks(), {
  ...agent('a', asks(), tool('find', { result: 'Order 4417' }), reply()),
  input: { prompt: 'Look' },
});

test('JSON is indented only where that alters no value', () => {
  expect(indentIfJson('{"id":1}')).toBe('{\n  "id": 1\n}');
  expect(indentIfJson('{"id":12345678901234567890}')).toBe('{"id":12345678901234567890}');
});

test('a model call’s input is what was new to it: the handoff at first, and then the results', () => {
  expect(inputOf(steps[3]!, steps)).toContain('Look');
  expect(inputOf(steps[5]!, steps)).toBe('find:\nOrder 4417');
});

test('finds text in any case, in results and inputs', () => {
  expect(['order 44', 'LOOK', ' '].map((text) => findSteps(steps, text).map((step) => step.number))).toEqual([
    [5],
    [3],
    [],
  ]);
});
