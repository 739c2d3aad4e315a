import { shortToolName } from '../../src-main/api/trace-context';
import type { ToolEvent, TraceEvent } from '../../src-main/core/trace/events';
import { tokens } from '../ui/format';
import { t } from '../ui/i18n';
import { isCall, type Step } from './steps';

/** A row shows one line, and a prompt can be megabytes. */
const LONGEST_NOTE = 200;

export const SOURCES: Record<ToolEvent['source'], string> = {
  live: t('the real tool'),
  fixture: t('answered from a fixture'),
  'no-fixture': t('had no fixture'),
  unavailable: t('not available in an eval'),
  refused: t('refused'),
};

const HOOK_OUTCOMES = { passed: t('passed'), blocked: t('blocked'), failed: t('failed') };

function briefArguments({ input }: ToolEvent): string {
  return Object.values(input)
    .filter((value) => typeof value !== 'object')
    .map((value) => String(value).slice(0, LONGEST_NOTE))
    .join(', ');
}

function wordsOf({ event, isReply }: Step): [name: string, note: string] {
  switch (event.kind) {
    case 'user':
      return [event.playedBy ? t('User, played by a model') : t('User'), event.text];
    case 'stop':
      return [t('Stopped'), event.text];
    case 'agent':
      return [event.name, event.handoff ? t('subagent, talks to the user') : t('subagent')];
    case 'skill':
      return [event.name, t('skill loaded')];
    case 'tool':
      return [shortToolName(event.name), event.source === 'live' ? briefArguments(event) : SOURCES[event.source]];
    case 'model': {
      const names = event.calls.map((call) => shortToolName(call.name)).join(', ');
      if (names) return [t('Model'), t('asks for {{names}}', { names })];
      const name = event.sentBack ? t('Reply, sent back') : isReply ? t('Reply') : t('Model');
      return [name, `“${event.text.slice(0, LONGEST_NOTE)}”`];
    }
    case 'reply':
      return [t('Reply'), `“${event.text.slice(0, LONGEST_NOTE)}”`];
    case 'plan':
      return [
        event.revision > 1 ? t('Plan, revision {{revision}}', { revision: event.revision }) : t('Plan'),
        event.steps.map((step) => step.text).join(' · '),
      ];
    case 'question':
      return [t('Question to the user'), event.text];
    case 'approval':
      return [event.approved ? t('Approved') : t('Declined'), shortToolName(event.tool)];
    case 'hook':
      return [event.hook, `${HOOK_OUTCOMES[event.outcome]} · ${event.command}`];
    case 'verifier':
      return [t('Verifier'), `${event.passed ? t('passed') : t('failed')} · ${event.text}`];
    case 'compaction':
      return [
        t('Compaction'),
        t('{{from}} to {{to}} tokens', { from: tokens(event.tokensBefore), to: tokens(event.tokensAfter) }),
      ];
    case 'outcome':
      return [t('Files and commands'), event.text];
  }
}

export function describeStep(step: Step): { name: string; note: string } {
  const [name, note] = wordsOf(step);
  return { name, note: note.slice(0, LONGEST_NOTE) };
}

/** What a run does at a step, to follow "Before:" or "After:". */
export function describeDeed(step: Step | undefined): string {
  if (!step) return t('does nothing here');
  const { name, note } = describeStep(step);
  switch (step.event.kind) {
    case 'agent':
      return t('delegates to {{name}}', { name });
    case 'skill':
      return t('loads {{name}}', { name });
    case 'tool':
      return step.event.isError
        ? t('gets an error from {{name}}', { name })
        : t('calls {{name}} {{note}}', { name, note: note && `(${note})` });
    case 'stop':
      return t('stops: {{note}}', { note });
    default:
      return t('answers {{note}}', { note });
  }
}

export function toJson(value: unknown): string {
  return JSON.stringify(value, null, 2) ?? '';
}

export function indentIfJson(text: string): string {
  try {
    const indented = toJson(JSON.parse(text));
    // Parsing would round a long id or drop a repeated key, and what is shown must be what was sent.
    return indented.replace(/\s/g, '') === text.replace(/\s/g, '') ? indented : text;
  } catch {
    return text;
  }
}

function paragraphs(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function resultOf(event: TraceEvent): string {
  if (isCall(event)) return indentIfJson(event.result);
  if (event.kind === 'model')
    return paragraphs(event.text, ...event.calls.map((call) => `${call.name} ${toJson(call.input)}`));
  if (event.kind === 'question') return event.answer ?? t('Nobody answered.');
  if (event.kind !== 'outcome') return event.text;
  return paragraphs(
    event.text,
    ...event.files.map(({ path, text }) => text && `${path}\n${text}`),
    ...event.commands.map(({ command, output }) => `$ ${command}\n${output}`),
  );
}

/** For a model call: what entered its context since its last turn. */
export function inputOf(step: Step, steps: Step[]): string {
  const { event, parent } = step;
  if (isCall(event)) return toJson(event.input);
  if (event.kind === 'approval') return toJson(event.args);
  if (event.kind === 'hook') return event.command;
  if (event.kind !== 'model') return event.text;
  const earlier = steps.slice(parent?.number ?? 0, step.number - 1).filter((other) => other.parent === parent);
  const news = earlier.slice(earlier.findLastIndex((other) => other.event.kind === 'model') + 1);
  if (news.length === 0 && parent?.event.kind === 'agent') return inputOf(parent, steps);
  return paragraphs(...news.map((other) => `${describeStep(other).name}:\n${resultOf(other.event)}`));
}

/** The steps whose name, input or result holds the text, whatever its case. */
export function findSteps(steps: Step[], text: string): Step[] {
  const wanted = text.trim().toLowerCase();
  const holds = (part: string): boolean => part.toLowerCase().includes(wanted);
  if (!wanted) return [];
  return steps.filter(({ event }) =>
    isCall(event) ? [event.name, event.result, JSON.stringify(event.input)].some(holds) : holds(event.text),
  );
}
