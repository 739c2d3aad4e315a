import { type Command, InvalidArgumentError } from 'commander';
import { isAbsolute, relative, resolve } from 'node:path';
import { z } from 'zod';
import type { ChangePreview, ChangeRequest } from '../../api/contract';
import { KEEP_REASONS, type KeepReason, toolGroupSchema } from '../../core/changes/change';
import { LoopfoldError } from '../../core/problem';
import type { Engine } from '../../engine/engine';
import { parseStored } from '../../engine/stored-json';
import { readText } from '../../engine/workspace/read-text';
import { command, type Host } from './host';
import { wholeNumber } from './options';
import { changeLines, diffOf, editsAsJson } from './printing';
import type { Line } from './terminal';

interface Shown {
  diff?: boolean;
  dryRun?: boolean;
}

const REASON_WORDS: Record<KeepReason, RegExp> = {
  'context-bloat': /context|bloat|tokens/i,
  'parallel-work': /parallel|independent/i,
  'tool-confusion': /confus|conflict|tool/i,
};

function keepReason(text: string): { reason: KeepReason; evidence?: string } {
  const reason =
    KEEP_REASONS.find((name) => name === text) ?? KEEP_REASONS.find((name) => REASON_WORDS[name].test(text));
  if (!reason) throw new InvalidArgumentError(`A subagent stays for one of three reasons: ${KEEP_REASONS.join(', ')}.`);
  return { reason, evidence: /\s/.test(text) ? text : undefined };
}

function nextSteps(dir: string, { variant, boundary, followUp, edits }: ChangePreview): Line[] {
  const lost = boundary.find(({ rule }) => rule);
  return [
    '',
    ...(lost
      ? [
          `Write a lost rule down with \`loopfold rule ${dir} ${variant} ${lost.id}\`, or guard it with \`loopfold guard\`.`,
        ]
      : []),
    ...(followUp ? [`${followUp.title}, with \`loopfold dissolve ${dir}\`. ${followUp.reason}`] : []),
    `Added to the plan. Your files are untouched.${edits.length > 0 ? ` Next: \`loopfold check ${dir}\`.` : ''}`,
  ];
}

export function addChangeCommands(program: Command, host: Host): void {
  const { terminal } = host;

  function print(dir: string, preview: ChangePreview, { diff, dryRun }: Shown): void {
    const { variant, title, edits, boundary, toolsGained, followUp, change } = preview;
    const groups = change.kind === 'make-tools' ? change.groups : undefined;
    const offered = followUp && { title: followUp.title, reason: followUp.reason };
    terminal.result(
      { variant, title, edits: editsAsJson(edits), boundary, toolsGained, followUp: offered, groups },
      () => [
        ...changeLines(preview),
        ...(diff ? ['', ...edits.map(diffOf)] : []),
        ...(dryRun ? ['', 'Nothing was added to the plan.'] : nextSteps(dir, preview)),
      ],
    );
  }

  const changeCommand = (usage: string, summary: string, example: string): Command =>
    command(program, usage, summary, example)
      .option('--diff', 'print the whole diff')
      .option('--dry-run', 'show the change without adding it');

  async function add(
    dir: string,
    shown: Shown,
    requestFor: (engine: Engine) => ChangeRequest | Promise<ChangeRequest>,
  ): Promise<void> {
    const engine = await host.open(dir);
    const request = await requestFor(engine);
    print(dir, await (shown.dryRun ? engine.previewChange(request) : engine.addChange(request)), shown);
  }

  changeCommand('fold <dir> <agent>', 'Turn a subagent into a skill of the main loop', 'fold . returns').action(
    (dir: string, agent: string, shown: Shown) => add(dir, shown, () => ({ kind: 'fold', agent })),
  );

  changeCommand(
    'fix <dir> [findings...]',
    'Fix the load report’s errors and warnings, or the findings named as CODE:PATH',
    'fix . --diff',
  ).action((dir: string, ids: string[], shown: Shown) =>
    add(dir, shown, (engine) => engine.proposeFix(ids.length > 0 ? ids : undefined)),
  );

  changeCommand(
    'merge <dir> <agents...>',
    'Join two or more subagents into one',
    'merge . orders shipping --name fulfilment',
  )
    .option('--name <name>', 'the merged agent’s name (default: the names joined)')
    .option('--model <model>', 'its model (default: the dearest of the members’)')
    .option('--owner <owners>', 'its CODEOWNERS entry (default: all of the members’)')
    .action(
      (
        dir: string,
        agents: string[],
        { name, model, owner, ...shown }: Shown & Record<'name' | 'model' | 'owner', string | undefined>,
      ) => add(dir, shown, () => ({ kind: 'merge', agents, name, model, owner })),
    );

  changeCommand(
    'as-tool <dir> <agent>',
    'Give a subagent required inputs and the shared result shape',
    'as-tool . claims --input serial',
  )
    .option('--input <names...>', 'inputs that every call must give, besides the request')
    .action((dir: string, agent: string, { input, ...shown }: Shown & { input?: string[] }) =>
      add(dir, shown, () => ({ kind: 'as-tool', agent, inputs: input })),
    );

  changeCommand(
    'keep <dir> <agent>',
    'Record why a subagent stays',
    'keep . diagnostics --reason context-bloat --evidence "Reads 38k tokens a call"',
  )
    .requiredOption('--reason <reason>', KEEP_REASONS.join(', '), keepReason)
    .option('--evidence <text>', 'what was measured')
    .action(
      (
        dir: string,
        agent: string,
        { reason, evidence, ...shown }: Shown & { reason: ReturnType<typeof keepReason>; evidence?: string },
      ) =>
        add(dir, shown, () => ({ kind: 'keep', agent, reason: reason.reason, evidence: evidence ?? reason.evidence })),
    );

  changeCommand('edit <dir> <path>', 'Give a file of the newest variant a new text', 'edit . CLAUDE.md --from new.md')
    .requiredOption('--from <file>', 'the file that holds the new text')
    .action((dir: string, path: string, { from, ...shown }: Shown & { from: string }) =>
      add(dir, shown, () => ({
        kind: 'edit',
        files: [{ path: isAbsolute(path) ? relative(resolve(dir), path) : path, text: readText(from) }],
      })),
    );

  changeCommand(
    'make-tools <dir> <agent>',
    'Generate an MCP server from a subagent’s API calls',
    'make-tools . billing --dry-run --json > groups.json',
  )
    .option('--groups <file>', 'a JSON object whose `groups` say which calls make up each tool, as --json prints it')
    .action((dir: string, agent: string, { groups: file, ...shown }: Shown & { groups?: string }) =>
      add(dir, shown, () => ({
        kind: 'make-tools',
        agent,
        ...(file && parseStored(file, readText(file), z.object({ groups: z.array(toolGroupSchema) }))),
      })),
    );

  changeCommand(
    'dissolve <dir>',
    'After folding a router or planner, move its rules into descriptions and a procedure',
    'dissolve .',
  ).action((dir: string, shown: Shown) =>
    add(dir, shown, async (engine) => {
      const { followUp } = await engine.getVariant((await engine.getProject()).steps.at(-1)?.id ?? '');
      if (followUp) return { kind: 'edit', title: followUp.title, files: followUp.files };
      throw new LoopfoldError({
        code: 'nothing-to-dissolve',
        message: 'The last change is not the fold of a router or planner.',
        nextStep: 'Fold one first.',
      });
    }),
  );

  command(
    program,
    'rule <dir> <change> <line>',
    'Write down the rule that a line of a boundary report lost',
    'rule . fold-returns shortcut:shipping',
  )
    .option('--text <text>', 'your own wording')
    .action(async (dir: string, change: string, line: string, { text }: { text?: string }) => {
      print(dir, await (await host.open(dir)).writeRule(change, line, text), { diff: true });
    });

  const planCommand = (
    usage: string,
    summary: string,
    example: string,
    alter: (engine: Engine, change: string, extra: string) => Promise<void>,
  ): Command =>
    command(program, usage, summary, example).action(async (dir: string, change: string, extra: string) => {
      const engine = await host.open(dir);
      await alter(engine, change, extra);
      const { steps } = await engine.getProject();
      const variants = steps.map(({ id, title, problem }) => ({ id, title, problem }));
      terminal.result({ variant: variants.at(-1)?.id, variants }, () =>
        variants.map(({ id, problem }) => `${id}${problem ? `  no longer fits: ${problem.message}` : ''}`),
      );
    });
  planCommand('remove <dir> <change>', 'Take a change out of the plan', 'remove . fold-returns', (engine, change) =>
    engine.removeChange(change),
  );
  planCommand(
    'move <dir> <change> <position>',
    'Move a change to a place in the plan, counted from 1',
    'move . fold-returns 1',
    (engine, change, position) => engine.moveChange(change, wholeNumber(10_000)(position) - 1),
  );
  planCommand(
    'accept <dir> <change>',
    'Build on a change whatever its verdict',
    'accept . fold-returns',
    (engine, change) => engine.acceptChange(change, true),
  );
}
