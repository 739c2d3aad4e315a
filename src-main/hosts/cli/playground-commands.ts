import type { Command } from 'commander';
import type { ChatEstimate, ChatReply, ChatState, ChatView } from '../../api/contract';
import { dollars, sourceLabel } from '../../api/format';
import { LoopfoldError } from '../../core/problem';
import { routeOf, summarise } from '../../core/trace/summary';
import type { Engine } from '../../engine/engine';
import { ChatPrinter } from './chat-printer';
import { command, type Consent, type Host } from './host';
import { dollarAmount, wholeNumber } from './options';
import { cancelOnSignal } from './signals';
import { EXIT, type Terminal } from './terminal';

interface Flags extends Consent {
  variant?: string;
  model?: string;
  maxCost?: number;
  maxTokens?: number;
  approve?: boolean;
  saveTask?: string | true;
}

const ENDINGS = {
  cancelled: 'Cancelled.',
  cap: 'The cap was reached. Raise --max-cost or --max-tokens to go further.',
};

function estimateLine({ source, costUsd, maxCostUsd, maxTokens }: ChatEstimate): string {
  const who = `You are talking to ${source.demo ? 'the ' : ''}${sourceLabel(source)}.`;
  if (source.demo) return `${who} Nothing is paid.`;
  return `${who}\nEstimated cost: ${dollars(costUsd)} a message. Hard cap: ${dollars(maxCostUsd)}${maxTokens ? ` and ${maxTokens} tokens` : ''}.`;
}

/** Further prompts serve as messages and answers in turn. After them the user is asked, if there is one. */
async function replyTo(
  state: ChatState,
  terminal: Terminal,
  prompts: string[],
  { approve }: Flags,
): Promise<ChatReply> {
  if (state.kind === 'approval') {
    terminal.tell(`${state.tool} ${JSON.stringify(state.args)}`, state.text);
    if (approve || terminal.canAsk) return approve ?? terminal.confirm('Allow this call?');
    terminal.tell('Refused, since there is no terminal to ask in. Pass --approve to allow such calls.');
    return false;
  }
  if (state.kind === 'question') terminal.narrate(state.text);
  const mayAsk = terminal.canAsk && (state.kind === 'question' || !terminal.isJson);
  return prompts.shift() ?? ((mayAsk && (await terminal.ask('> '))) || null);
}

async function saveTask(engine: Engine, id: string | true): Promise<string> {
  const { task } = await engine.draftChatTask();
  const named = { ...task, id: id === true ? task.id : id };
  await engine.saveReplays([named]);
  return named.id;
}

async function report(host: Host, engine: Engine, view: ChatView, flags: Flags): Promise<void> {
  const { terminal } = host;
  const { variant, source, spentUsd, notices, state } = view;
  if (state.kind !== 'ended') return;
  if (state.problem) throw new LoopfoldError(state.problem);
  const trace = await engine.getChatTrace();
  const summary = summarise(trace.events);
  const task = flags.saveTask && trace.events.length > 0 ? await saveTask(engine, flags.saveTask) : null;
  const { replies, toolCalls, latencyMs, inputTokens, outputTokens, stop } = summary;
  terminal.result(
    {
      variant,
      source,
      ended: state.reason,
      answer: replies.at(-1) || null,
      replies,
      stop,
      route: routeOf(summary),
      toolCalls,
      latencyMs,
      inputTokens,
      outputTokens,
      spentUsd,
      task,
      trace,
    },
    () => [],
  );
  terminal.tell(
    ...(state.reason === 'cap' || state.reason === 'cancelled' ? [ENDINGS[state.reason]] : []),
    ...notices,
    ...(task ? [`Saved as ${task} in .loopfold/private-tasks.yaml, which stays out of git. Review its checks.`] : []),
    [['dim', source.demo ? 'Answered by the scripted demo model. Nothing was paid.' : `${dollars(spentUsd)} spent.`]],
  );
  if (state.reason !== 'finished') process.exitCode = EXIT.unclear;
}

export function addPlaygroundCommands(program: Command, host: Host): void {
  const { terminal } = host;
  command(
    program,
    'run <dir> <prompt> [more...]',
    'Hold one conversation with a variant',
    'run . "Where is order 4420?"',
  )
    .option('--variant <id>', 'the variant to talk to (default: the newest)')
    .option('--model <model>', 'the main loop’s model')
    .option('--max-cost <dollars>', 'the hard cap for the whole conversation', dollarAmount)
    .option('--max-tokens <count>', 'a hard cap in tokens, which a model with no price needs', wholeNumber(1e9))
    .option('--approve', 'allow each call that needs approval; writes still reach no server')
    .option('--save-task [id]', 'save the conversation as a private task, for review')
    .action(async (dir: string, prompt: string, more: string[], flags: Flags) => {
      const engine = await host.open(dir);
      const options = {
        variant: flags.variant,
        model: flags.model,
        maxCostUsd: flags.maxCost,
        maxTokens: flags.maxTokens,
      };
      const estimate = await engine.estimateChat(options);
      await host.obtainTrust(estimate.untrusted, flags);
      terminal.tell(estimateLine(estimate));
      if (!estimate.source.demo) await host.confirm(flags.yes, 'Start?', '--yes', 'not-confirmed');

      const printer = new ChatPrinter(terminal);
      host.onActivity = ({ topic, state }) => topic === 'playground' && state && printer.print(state);
      cancelOnSignal(() => engine.cancelChat());
      let view = await engine.startChat(options, prompt);
      while (view.state.kind !== 'ended')
        view = await engine.replyInChat(await replyTo(view.state, terminal, more, flags));
      await report(host, engine, view, flags);
    });
}
