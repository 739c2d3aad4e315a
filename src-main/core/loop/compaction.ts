import { listNames } from '../text';
import { append, type Context, estimatedSize, historyOf } from './context';
import { currentModel, sendContext } from './model-step';
import { transcriptOf, withinTokens } from './transcript';

/** As Claude Code keeps them. */
const SKILL_TOKENS = { each: 5000, all: 25_000 };
/** The share of the messages' tokens that is kept, so that there is room to go on. */
const KEPT_SHARE = 0.4;
/** Below this, the endpoint is not asked for its limits. */
const SMALLEST_WINDOW = 4096;
const ASK_FOR_SUMMARY =
  'This conversation is about to be replaced by your summary of it. Call no tool. Write down what the user wants, what has been done and found, with exact names, ids and figures, and what remains to do.';

function sizeOf(context: Context): number {
  return estimatedSize(context) + context.undercount;
}

async function limitOf(context: Context): Promise<number> {
  const { settings, host } = context.run.setup;
  return (
    settings.compaction.at * (settings.compaction.contextTokens ?? (await host.contextWindowOf(currentModel(context))))
  );
}

/** A turn that the API paused has to be sent back as it is. */
export function canCompact({ run, messages }: Context): boolean {
  return run.setup.settings.compaction.mode !== 'off' && messages.length > 1 && messages.at(-1)?.role === 'user';
}

export async function isNearLimit(context: Context): Promise<boolean> {
  const size = sizeOf(context);
  const { contextTokens, at } = context.run.setup.settings.compaction;
  return size > at * (contextTokens ?? SMALLEST_WINDOW) && canCompact(context) && size > (await limitOf(context));
}

function keptSkills({ skills }: Context, tokens: number): string[] {
  const all = Math.min(SKILL_TOKENS.all, tokens);
  const count = Math.ceil(all / SKILL_TOKENS.each);
  return [...skills]
    .slice(-count)
    .map(
      ([{ callName }, text]) =>
        `The skill ${callName} is loaded:\n${withinTokens(text, Math.min(SKILL_TOKENS.each, all))}`,
    );
}

/**
 * Replaces a context's messages with one. A thinking block holds only after the very messages that it followed, so
 * none is carried over. Where the messages no longer `fit`, the model cannot be asked to read them.
 */
export async function compact(context: Context, fit: boolean): Promise<void> {
  const { run, parent, plan } = context;
  const event = run.begin({ kind: 'compaction', parent, tokensBefore: sizeOf(context), tokensAfter: 0, text: '' });
  const room = (await limitOf(context)) - (estimatedSize(context) - context.messageTokens);
  const tokens = Math.max(200, KEPT_SHARE * Math.min(room, fit ? Infinity : context.messageTokens));
  const entries = historyOf(context);
  try {
    const asks = fit && run.setup.settings.compaction.mode === 'summary';
    const step = asks ? await sendContext(context, event.id, [{ role: 'user', content: ASK_FOR_SUMMARY }]) : null;
    const summary = step?.reply.stopReason === 'end_turn' ? step.event.text.trim() : '';
    const said = entries.filter(({ label }) => label === 'User');
    event.text = summary
      ? `${transcriptOf(said, tokens / 2)}\n\nYour summary:\n${summary}`
      : transcriptOf(entries, tokens);
    const parts = [
      `The conversation grew too long and was shortened. Go on from where it ends.\n\n${event.text}`,
      ...keptSkills(context, tokens / 2),
      ...(plan ? [`Your plan:\n${plan.text}`] : []),
      ...(run.notes.size > 0 ? [`Your notes: ${listNames([...run.notes.keys()], 50)}.`] : []),
    ];
    Object.assign(context, { messages: [], messageTokens: 0, undercount: 0, archive: entries });
    append(context, { role: 'user', content: parts.join('\n\n') });
  } finally {
    run.end(event, { tokensAfter: sizeOf(context) });
  }
}
