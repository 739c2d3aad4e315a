import { isRecord } from '../../project/frontmatter';
import type { Usage } from '../../trace/events';
import { amountOf, asText, recordOf, recordsOf, type Row, textOf } from './values';

export interface Message {
  role: string;
  text: string;
  calls: { id: string; name: string; input: Row }[];
  results: { id: string; result: string }[];
}

function plainValue(value: unknown): unknown {
  const { stringValue, intValue, doubleValue, boolValue, arrayValue, kvlistValue } = recordOf(value);
  if (arrayValue) return recordsOf(recordOf(arrayValue).values).map(plainValue);
  if (kvlistValue) return attributesOf(recordOf(kvlistValue).values);
  return stringValue ?? (intValue === undefined ? (doubleValue ?? boolValue) : Number(intValue));
}

/** OTLP's list of typed pairs, as a plain object. */
export function attributesOf(list: unknown): Row {
  return Object.fromEntries(recordsOf(list).map(({ key, value }) => [textOf(key) ?? '', plainValue(value)]));
}

/** The conventions allow a structure, or the same as JSON text. */
function structured(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export function inputOf(value: unknown): Row {
  const input = structured(value);
  return isRecord(input) ? input : input === undefined ? {} : { input };
}

/** From `gen_ai.input.messages` and `gen_ai.output.messages`, or the numbered attributes that came before them. */
export function messagesOf(attributes: Row, side: 'input' | 'output'): Message[] {
  const listed = recordsOf(structured(attributes[`gen_ai.${side}.messages`]));
  const prefix = side === 'input' ? 'gen_ai.prompt' : 'gen_ai.completion';
  for (let index = listed.length; `${prefix}.${index}.role` in attributes; index++)
    listed.push({ role: attributes[`${prefix}.${index}.role`], content: attributes[`${prefix}.${index}.content`] });
  return listed.map(({ role, parts, content }) => {
    const all: Row[] = textOf(content) ? [{ type: 'text', content }] : recordsOf(parts);
    const ofType = (wanted: string): Row[] => all.filter(({ type }) => type === wanted);
    return {
      role: textOf(role) ?? '',
      text: asText(
        ofType('text')
          .flatMap((part) => textOf(part.content) ?? [])
          .join('\n'),
      ),
      calls: ofType('tool_call').map((part) => ({
        id: textOf(part.id) ?? '',
        name: textOf(part.name) ?? 'unknown',
        input: inputOf(part.arguments),
      })),
      results: ofType('tool_call_response').map((part) => ({
        id: textOf(part.id) ?? '',
        result: asText(part.response ?? part.result),
      })),
    };
  });
}

export function usageOf(attributes: Row): Usage | null {
  const count = (...names: string[]): number | undefined =>
    names.map((name) => amountOf(attributes[`gen_ai.usage.${name}`])).find((amount) => amount !== undefined);
  const [input, output] = [count('input_tokens', 'prompt_tokens'), count('output_tokens', 'completion_tokens')];
  if (input === undefined && output === undefined) return null;
  const cacheRead = count('cache_read.input_tokens', 'cache_read_input_tokens') ?? 0;
  const cacheWrite =
    count('cache_creation.input_tokens', 'cache_write.input_tokens', 'cache_creation_input_tokens') ?? 0;
  // By the conventions the input includes cached tokens. A smaller figure shows an emitter that leaves them out.
  const uncached = (input ?? 0) - cacheRead - cacheWrite;
  return { input: uncached >= 0 ? uncached : (input ?? 0), output: output ?? 0, cacheWrite, cacheRead };
}
