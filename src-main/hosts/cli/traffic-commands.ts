import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ConversationQuery, ImportProgress, PruneRequest, ConversationReplay } from '../../api/contract';
import { percent } from '../../api/format';
import { withTasks } from '../../core/evals/formats/task-edits';
import { LoopfoldError } from '../../core/problem';
import { listWords, plural } from '../../core/text';
import type { Engine } from '../../engine/engine';
import { PRIVATE_TASKS_PATH } from '../../engine/workspace/task-files';
import { command, type Consent, type Host } from './host';
import { wholeNumber } from './options';
import { table } from './terminal';
import {
  chainName,
  conversationLines,
  draftLines,
  importLines,
  megabytes,
  tokensLine,
  totalsLines,
} from './traffic-lines';

interface ReplayOptions {
  share: number;
  turn?: string[];
  print?: boolean;
}

function days(text: string): number {
  if (/^\d{1,5}d?$/i.test(text)) return Number.parseInt(text);
  throw new InvalidArgumentError('Give a whole number of days, such as 30.');
}

function conversationIds(text: string, earlier: number[] = []): number[] {
  return [...earlier, wholeNumber(Number.MAX_SAFE_INTEGER)(text)];
}

export function addTrafficCommands(program: Command, host: Host): void {
  const { terminal } = host;

  function followImport(): void {
    let hasToldTokens = false;
    const show = (progress: ImportProgress | null): void => {
      if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
      if (progress?.tokens && !hasToldTokens) terminal.narrate(`Tokens in these files: ${tokensLine(progress.tokens)}`);
      hasToldTokens ||= Boolean(progress?.tokens);
      if (progress && process.stderr.isTTY)
        process.stderr.write(`${megabytes(progress.bytesDone)} of ${megabytes(progress.bytes)} stored`);
    };
    host.onActivity = (activity) => activity.topic === 'import' && show(activity.state);
  }

  async function offered(engine: Engine, { yes }: Consent): Promise<string[]> {
    const { folders, files, bytes } = await engine.getTrafficOffer();
    if (folders.length === 0) {
      terminal.tell('Claude Code has no new transcripts for this folder. To import other files, give their paths.');
      return [];
    }
    terminal.tell(
      `Claude Code has ${plural(files, 'new transcript')} (${megabytes(bytes)}) for this project, in:`,
      ...folders.map((folder) => `  ${folder}`),
    );
    await host.confirm(yes, 'Read them?', '--yes', 'not-confirmed');
    return folders;
  }

  command(
    program,
    'import <dir> [paths...]',
    'Add traffic from transcripts, stream-json, kit traces or OTLP JSON, and print the totals of all that is held. With no path, offer this folder’s Claude Code transcripts',
    'import . logs/traces.jsonl',
  ).action(async (dir: string, given: string[], consent: Consent) => {
    const engine = await host.open(dir);
    const paths = given.length > 0 ? given : await offered(engine, consent);
    followImport();
    const imported = paths.length > 0 ? await engine.importTraffic(paths, { isOffer: given.length === 0 }) : null;
    const traffic = await engine.getTraffic();
    if (imported) terminal.tell(...importLines(imported));
    terminal.result({ ...traffic, imported }, () => totalsLines(traffic));
  });

  command(
    program,
    'traffic <dir>',
    'List and search the imported conversations, newest first',
    'traffic . --agent returns --search refund',
  )
    .option('--search <words>', 'only those that hold every word')
    .option('--agent <name>', 'only those that called this subagent')
    .option('--skill <name>', 'only those that loaded this skill')
    .option('--tool <name>', 'only those that called this tool')
    .option('--errors', 'only those in which a call failed')
    .option('--limit <count>', 'the most to list', wholeNumber(100_000), 20)
    .option('--trace <id>', 'print one conversation, with its trace, as JSON', wholeNumber(Number.MAX_SAFE_INTEGER))
    .action(async (dir: string, options: ConversationQuery & { search?: string; errors?: boolean; trace?: number }) => {
      const engine = await host.open(dir);
      if (options.trace) {
        const conversation = await engine.getConversation(options.trace);
        return terminal.result(conversation, () => [JSON.stringify(conversation, null, 2)]);
      }
      const found = await engine.listConversations({ ...options, text: options.search, hasError: options.errors });
      terminal.result(found, () => [
        `${plural(found.total, 'conversation')}${found.total > found.conversations.length ? `, of which the newest ${found.conversations.length}` : ''}`,
        ...conversationLines(found.conversations),
      ]);
    });

  async function draft(engine: Engine, ids: number[], share: number): Promise<ConversationReplay[]> {
    if (ids.length > 0) return engine.draftReplays(ids);
    const { chains, drafts } = await engine.coverTraffic(share / 100);
    if (chains.length === 0)
      throw new LoopfoldError({
        code: 'no-traffic',
        message: 'No traffic is held.',
        nextStep: 'Add some with `loopfold import`.',
      });
    terminal.tell(
      'The busiest chains:',
      ...table(
        chains.map((chain) => [
          percent(chain.share),
          chainName(chain.agents),
          chain.wasCovered ? 'covered already' : '',
        ]),
      ),
    );
    return drafts;
  }

  command(
    program,
    'replay <dir>',
    'Make private tasks from conversations. With none named, cover the busiest chains with the fewest',
    'replay . 12 40',
  )
    .argument('[conversations...]', 'their numbers, as `loopfold traffic` lists them', conversationIds)
    .option('--share <percent>', 'the share of traffic whose chains are covered', wholeNumber(100), 90)
    .option('--turn <text...>', 'what the user says, for a trace that does not hold it')
    .option('--print', 'print the tasks, and save nothing')
    .action(async (dir: string, ids: number[] | undefined, { share, turn = [], print }: ReplayOptions) => {
      const engine = await host.open(dir);
      const all = (await draft(engine, ids ?? [], share)).map((each) =>
        each.task.turns.length > 0 ? each : { ...each, task: { ...each.task, turns: turn } },
      );
      const silent = print ? [] : all.filter(({ task }) => task.turns.length === 0);
      if (silent.length > 0) {
        const message = `What the user said was not recorded in conversation ${listWords(silent.map(({ conversation }) => String(conversation)))}.`;
        const nextStep = 'Replay each by its number, and give the words with --turn.';
        if (silent.length === all.length) throw new LoopfoldError({ code: 'no-turn', message, nextStep });
        terminal.tell(`${message} ${nextStep}`);
      }
      const drafts = all.filter((each) => !silent.includes(each));
      const tasks = drafts.map(({ task }) => task);
      // The originals are left out, since this output may end up in a log.
      const masks = drafts.flatMap((each) =>
        each.masks.map(({ kind, standIn, count }) => ({ task: each.task.id, kind, standIn, count })),
      );
      if (print) return terminal.result({ tasks, masks }, () => [withTasks(null, tasks)]);
      await engine.saveReplays(tasks);
      terminal.result(
        { tasks, masks, file: PRIVATE_TASKS_PATH, withoutTurns: silent.map(({ conversation }) => conversation) },
        () =>
          tasks.length === 0
            ? ['Tasks from traffic already cover these chains.']
            : [
                ...drafts.flatMap(draftLines),
                '',
                `Saved ${plural(tasks.length, 'task')} in ${PRIVATE_TASKS_PATH}, which git ignores.`,
                'Masking can miss things, so read them before `loopfold tasks DIR --share ID`.',
              ],
      );
    });

  command(
    program,
    'prune <dir>',
    'Delete old runs and traffic, and give the disk space back',
    'prune . --older-than 90 --only traffic',
  )
    .option('--older-than <days>', 'delete what is older than this; 0 deletes everything', days, 30)
    .addOption(new Option('--only <kind>', 'leave the other kind alone').choices(['runs', 'traffic']))
    .action(
      async (dir: string, { olderThan, only, yes }: Consent & Pick<PruneRequest, 'only'> & { olderThan: number }) => {
        const engine = await host.open(dir);
        const request = { olderThanDays: olderThan, only };
        const { runs, conversations, held, bytes } = await engine.previewPrune(request);
        if (runs + conversations === 0)
          return terminal.result({ runs, conversations, bytesFreed: 0 }, () => [
            `Nothing stored is older than ${plural(olderThan, 'day')}.`,
          ]);
        terminal.tell(
          `This deletes ${runs} of ${plural(held.runs, 'run')} and ${conversations} of ${plural(held.conversations, 'conversation')} from a store of ${megabytes(bytes)}.`,
          'Deleted runs must be paid for again. The plan, the tasks and the backups of Apply stay.',
        );
        await host.confirm(yes, 'Delete them?', '--yes', 'not-confirmed');
        const done = await engine.prune(request);
        terminal.result(done, () => [
          `Deleted ${plural(done.runs, 'run')} and ${plural(done.conversations, 'conversation')}, and freed ${megabytes(done.bytesFreed)}.`,
        ]);
      },
    );
}
