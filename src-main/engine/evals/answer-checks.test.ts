import { expect, it } from 'vitest';
import { oneTask, play } from '../tools/testing/runs';

it('finds a text whatever its quotes, dashes, width and accents are written with', async () => {
  const texts = ["can't", '"A-1"', '4431', 'caf\u00e9'];
  const { run } = await play(oneTask({ checks: { answer_contains: texts, answer_lacks: "can't" } }), [
    'I can’t find “A\u20111” or ４４３１ at the cafe\u0301.',
  ]);
  expect(run.checks.map(({ ok }) => ok)).toEqual([true, true, true, true, false]);
});
