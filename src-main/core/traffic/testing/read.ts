import { figuresOf } from '../figures';
import { FileReader } from '../file-reader';
import { joinRecordings } from '../recording';
import { traceOf } from '../to-trace';

export function readFile(text, subagent?) {
  const reader = new FileReader({ path: 'file', modifiedAt: Date.UTC(2026, 5), subagent });
  const lines = text.split('\n');
  for (const [index, line] of lines.entries()) reader.read(line, index + 1, index === lines.length - 1);
  return reader.finish();
}

/** Each file is its text, or what `readFile` made of it. */
export function conversationsOf(...files) {
  const recordings = files.flatMap((file) => (typeof file === 'string' ? readFile(file) : file).recordings);
  return joinRecordings(recordings).map((recording) => {
    const trace = traceOf(recording);
    return { ...figuresOf(recording, trace), trace, events: trace.events };
  });
}

/** Such as `orders/tool:get_order`, for every event but the model's. */
export function outline({ events }) {
  const placeOf = ({ parent }) => (parent === null ? '' : `${placeOf(events[parent])}${events[parent].name}/`);
  return events
    .filter(({ kind }) => kind !== 'model')
    .map((event) => `${placeOf(event)}${event.kind}:${event.name ?? event.text}`);
}
