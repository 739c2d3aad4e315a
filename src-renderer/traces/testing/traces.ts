import type { TraceEvent } from '../../../src-main/core/trace/events';
import { toSteps } from '../steps';

type Sketch = Record<string, unknown> & { inside?: Sketch[] };

const call = (kind: string, name: string, rest: Sketch) => ({
  kind,
  name,
  input: {},
  result: name,
  isError: false,
  source: 'live',
  ...rest,
});

export const user = (text = 'Hello') => ({ kind: 'user', text });
export const asks = () => ({ kind: 'model', text: '', calls: [{ name: 'something', input: {} }] });
export const reply = (text = 'Done') => ({ kind: 'model', text, calls: [] });
export const tool = (name: string, rest: Sketch = {}) => call('tool', name, rest);
export const skill = (name: string) => call('skill', name, {});
export const agent = (name: string, ...inside: Sketch[]) => call('agent', name, { inside });

/** Numbers a sketch of a run, and gives its steps. */
export function run(...sketches: Sketch[]) {
  const events: TraceEvent[] = [];
  const add = (list: Sketch[], parent: number | null) => {
    let requestedBy = -1;
    for (const { inside = [], ...sketch } of list) {
      const id = events.length;
      if (sketch.kind === 'model') requestedBy = id;
      events.push({ ...sketch, id, parent, requestedBy, start: id, end: id + 1 } as unknown as TraceEvent);
      add(inside, id);
    }
  };
  add(sketches, null);
  return toSteps(events);
}
