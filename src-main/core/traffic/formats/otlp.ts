import { unique } from '../../collections';
import { emptyRecording, type Recording, type Span } from '../recording';
import type { FormatReader } from './format-reader';
import { attributesOf, inputOf, messagesOf, usageOf } from './otlp-attributes';
import { amountOf, asText, recordOf, recordsOf, type Row, textOf, validTime } from './values';

const MODEL_OPERATIONS = ['chat', 'text_completion', 'generate_content'];

function timeOf(nanoseconds: unknown): number | undefined {
  return validTime(Math.round((amountOf(nanoseconds) ?? NaN) / 1e3) / 1e3);
}

function spanOf(row: Row, attributes: Row, link: Span, start: number): Span {
  const text = (name: string): string | undefined => textOf(attributes[`gen_ai.${name}`]);
  const model = text('response.model') ?? text('request.model');
  const operation = text('operation.name') ?? (model && 'chat') ?? '';
  const status = recordOf(row.status);
  const isError = status.code === 2 || status.code === 'STATUS_CODE_ERROR' || 'error.type' in attributes;
  const failure = isError ? (textOf(status.message) ?? textOf(attributes['error.type'])) : undefined;
  const place = { key: link.key, context: null, start, end: Math.max(start, timeOf(row.endTimeUnixNano) ?? start) };
  const [inputs, outputs] = [messagesOf(attributes, 'input'), messagesOf(attributes, 'output')];
  const news = inputs.slice(inputs.findLastIndex(({ role }) => role === 'assistant') + 1);
  const said = news.findLast((message) => message.role === 'user' && message.text)?.text;
  const answer = outputs.findLast((message) => message.text)?.text ?? failure;
  const named = textOf(row.name)?.replace(`${operation} `, '') ?? 'unknown';

  if (operation === 'invoke_workflow') return { ...link, isWorkflow: true, said };
  if (operation === 'invoke_agent') {
    const name = text('agent.name') ?? (named === operation ? (text('agent.id') ?? 'unknown') : named);
    const input = said ? { prompt: said } : {};
    const step = { kind: 'agent', ...place, name, input, result: answer ?? null, isError, by: null } as const;
    return { ...link, step, said, usage: usageOf(attributes) };
  }
  if (operation === 'execute_tool') {
    const given = attributes['gen_ai.tool.call.result'];
    const [name, input] = [text('tool.name') ?? named, inputOf(attributes['gen_ai.tool.call.arguments'])];
    const result = given === undefined ? (failure ?? null) : asText(given);
    return {
      ...link,
      callId: text('tool.call.id'),
      step: { kind: 'tool', ...place, name, input, result, isError, by: null },
    };
  }
  if (!MODEL_OPERATIONS.includes(operation)) return link;
  const stopReason = isError ? 'error' : (textOf([attributes['gen_ai.response.finish_reasons']].flat()[0]) ?? null);
  return {
    ...link,
    step: {
      kind: 'model',
      ...place,
      model: model ?? 'unknown',
      text: answer ?? '',
      stopReason,
      usage: usageOf(attributes),
    },
    said,
    asked: outputs.flatMap(({ calls }) => calls),
    shown: news.flatMap(({ results }) => results),
  };
}

/** OpenTelemetry GenAI spans as OTLP JSON: one export request, or one on each line. */
export class OtlpReader implements FormatReader {
  private readonly read: { span: Span; conversation: string | undefined }[] = [];

  accepts(row: Row): boolean {
    return 'resourceSpans' in row;
  }

  add(row: Row): string | undefined {
    let cause: string | undefined;
    const scopes = recordsOf(row.resourceSpans).flatMap(({ scopeSpans }) => recordsOf(scopeSpans));
    for (const given of scopes.flatMap(({ spans }) => recordsOf(spans))) {
      const [trace, id, parent] = [given.traceId, given.spanId, given.parentSpanId].map((value) =>
        textOf(value)?.toLowerCase(),
      );
      const start = timeOf(given.startTimeUnixNano);
      if (!trace || !id || start === undefined) {
        cause = 'a span without a traceId, spanId or start time';
        continue;
      }
      const attributes = attributesOf(given.attributes);
      const link = {
        key: `${trace} ${id}`,
        trace,
        parent: parent && /[^0]/.test(parent) ? `${trace} ${parent}` : null,
      };
      this.read.push({
        span: spanOf(given, attributes, link, start),
        conversation: textOf(attributes['gen_ai.conversation.id']),
      });
    }
    return cause;
  }

  finish(): Recording[] {
    return [...Map.groupBy(this.read, ({ span }) => span.trace)]
      .filter(([, read]) => read.some(({ span }) => span.step ?? span.isWorkflow))
      .map(([trace, read]) => ({
        ...emptyRecording('otlp'),
        marks: [
          `trace ${trace}`,
          ...unique(read.flatMap(({ conversation }) => (conversation ? `conversation ${conversation}` : []))),
        ],
        spans: read.map(({ span }) => span),
      }));
  }
}
