import { expect, test } from 'vitest';
import { firstZoom, layOut } from './layout';

const PANE = { width: 832, height: 748 };
const node = (kind: 'main' | 'agent' | 'skill' | 'server', name: string) => ({
  id: kind === 'main' ? 'main' : `${kind}:${name}`,
  kind,
  name,
  plugin: null,
});
const many = (kind: 'agent' | 'skill', length: number) => Array.from({ length }, (_, index) => node(kind, `n${index}`));

test('puts the main loop above its subagents, theirs below them, and servers last', () => {
  const nodes = [node('server', 'shop'), node('agent', 'inner'), node('agent', 'outer'), node('main', '')];
  const links = [
    { from: 'main', to: 'agent:outer', kind: 'calls' as const },
    { from: 'agent:outer', to: 'agent:inner', kind: 'calls' as const },
  ];
  const { boxes } = layOut(nodes, links, PANE);
  expect(nodes.map(({ id }) => boxes.get(id)?.row)).toEqual([3, 2, 1, 0]);
});

test('keeps a folded subagent in its place', () => {
  const around = (kind: 'agent' | 'skill') =>
    layOut([node('main', ''), node('agent', 'a'), node(kind, 'b'), node('agent', 'c')], [], PANE);
  expect(around('skill').boxes.get('skill:b')).toEqual(around('agent').boxes.get('agent:b'));
});

test('wraps a marketplace into readable rows in which no two cards share a place', () => {
  const layout = layOut([node('main', ''), ...many('agent', 200), ...many('skill', 180)], [], PANE);
  expect(firstZoom(layout, PANE)).toBe(0.75);
  expect(new Set([...layout.boxes.values()].map(({ x, y }) => `${x} ${y}`)).size).toBe(381);
});
