import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { factsOf } from '../audit/facts';
import { summarise } from '../trace/summary';
import { labelsOf, searchTextOf } from './figures';
import { replayOf } from './replay/replay';
import { conversationsOf } from './testing/read';
import { jsonl, sessionFiles } from './testing/rows';
import { DESK_SPANS, exportOf } from './testing/spans';

const FILES = Object.values(sessionFiles('s', ['orders', 'shipping']));
const LINES = [
  ...FILES.join('').trim().split('\n'),
  exportOf(...DESK_SPANS),
  JSON.stringify({ trace_id: 'r', ts: 1, agent: 'a', caller: 'a', duration_ms: 5, input_tokens: 2 }),
  JSON.stringify({ type: 'result', session_id: 's', result: 'x', modelUsage: { m: { inputTokens: 1 } } }),
];

function fieldsOf(value) {
  return typeof value === 'object' && value !== null
    ? Object.keys(value).flatMap((key) => [[value, key], ...fieldsOf(value[key])])
    : [];
}

test('rows with any values in any fields give well-formed traces', async () => {
  const links = fc.constantFrom(
    'call-s-orders',
    's-orders',
    's-shipping',
    'desk',
    'inner',
    '__proto__',
    1e300,
    -1,
    '9999-99-99',
  );
  await fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(), fc.oneof(fc.jsonValue({ maxDepth: 2 }), links)), { minLength: 20, maxLength: 80 }),
      (edits) => {
        const rows = LINES.map((line) => JSON.parse(line));
        const fields = fieldsOf(rows);
        for (const [place, value] of edits) {
          const [holder, key] = fields[place % fields.length];
          holder[key] = value;
        }
        for (const conversation of conversationsOf(jsonl(rows))) {
          const { trace, events } = conversation;
          const isSound = (event, id) =>
            event.id === id &&
            (event.parent ?? -1) < id &&
            event.start >= (events[id - 1]?.start ?? 0) &&
            event.end >= event.start;
          expect(events.every(isSound)).toBe(true);
          summarise(events);
          factsOf(events);
          labelsOf(trace, conversation);
          searchTextOf(trace, conversation);
          replayOf(trace, { id: 'x', agents: [], skills: [], secrets: [] });
        }
      },
    ),
    { seed: 5, numRuns: 300 },
  );
});

test('any beginnings of the files, read before or after the whole, change nothing', async () => {
  const whole = conversationsOf(...FILES);
  const parts = FILES.flatMap((text) => [0.2, 0.5, 0.8].map((share) => text.slice(0, text.length * share)));
  await fc.assert(
    fc.property(fc.shuffledSubarray([...FILES, ...parts], { minLength: FILES.length + parts.length }), (files) => {
      expect(conversationsOf(...files)).toEqual(whole);
    }),
    { seed: 5, numRuns: 50 },
  );
});
