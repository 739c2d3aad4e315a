import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlap } from './geometry';
import { layOut, type LayoutOptions, type Slot } from './layout';

const slot = (kind, name, place = {}): Slot => ({
  nodeId: name,
  place: { id: name, kind, name, depth: 1, since: 0, plugin: null, folder: null, owner: null, ...place },
});
const lay = (slots: Slot[], options: Partial<LayoutOptions> = {}) =>
  layOut([slot('main', 'main'), ...slots], {
    grouping: 'none',
    columns: 6,
    startsOpen: true,
    toggled: {},
    moved: {},
    ...options,
  });

test('puts the main loop above its subagents, theirs below them, and servers last', () => {
  const { boxes } = lay([slot('server', 'shop'), slot('agent', 'inner', { depth: 2 }), slot('agent', 'outer')]);
  const downwards = [...boxes].sort(([, left], [, right]) => left.y - right.y);
  expect(downwards.map(([id]) => id)).toEqual(['main', 'outer', 'inner', 'shop']);
});

test('moves no card when a place is vacated or a node arrives', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => slot('agent', name)) as [Slot, Slot, Slot];
  const before = lay([a, b, c]).boxes;
  const after = lay([a, { ...b, nodeId: null }, c, slot('skill', 'added', { since: 1 })]).boxes;
  expect([after.get('a'), after.get('b'), after.get('c')]).toEqual([before.get('a'), undefined, before.get('c')]);
});

test('a group opens where it is, and a moved card goes with its group', () => {
  const slots = Array.from({ length: 90 }, (_, index) => slot('agent', `n${index}`, { plugin: `p${index % 30}` }));
  const options = { grouping: 'plugin', startsOpen: false, moved: { n7: { x: 5, y: 900 } } } as const;
  const { x, y } = lay(slots, options).frameOf.get('n7')!.box;
  const opened = lay(slots, { ...options, toggled: { 'plugin:p7': true } });
  expect(opened.frameOf.get('n7')!.box).toMatchObject({ x, y });
  expect(opened.boxes.get('n7')).toMatchObject({ x: x + 5, y: y + 900 });
  expect([...opened.boxes.keys()]).toEqual(['main', 'n7', 'n37', 'n67']);
});

test('every node has a card or a collapsed group, and none of them overlap', async () => {
  const node = fc.record({
    kind: fc.constantFrom('agent', 'skill', 'command', 'server'),
    plugin: fc.constantFrom(null, 'a', 'b', 'c', 'd', 'e', 'f', 'g'),
    depth: fc.integer({ min: 1, max: 3 }),
    since: fc.constantFrom(0, 0, 0, 1),
  });
  const options = fc.record({
    grouping: fc.constantFrom('none' as const, 'plugin' as const),
    columns: fc.constantFrom(4, 6),
    startsOpen: fc.boolean(),
    toggled: fc.record({ 'plugin:a': fc.boolean(), 'plugin:': fc.boolean() }),
  });
  const property = fc.property(fc.array(node, { maxLength: 70, size: 'max' }), options, (nodes, chosen) => {
    const { boxes, frames } = lay(
      nodes.map(({ kind, ...place }, index) => slot(kind, `n${index}`, place)),
      chosen,
    );
    const closed = frames.filter(({ isOpen }) => !isOpen);
    expect(boxes.size + closed.flatMap(({ memberIds }) => memberIds).length).toBe(nodes.length + 1);
    const drawn = [...boxes.values(), ...closed.map(({ box }) => box)];
    expect(drawn.filter((box, index) => drawn.slice(index + 1).some((other) => overlap(box, other)))).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});
