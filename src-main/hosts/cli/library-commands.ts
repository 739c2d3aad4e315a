import { type Command, Option } from 'commander';
import type { LibraryAction, LibraryFinding, Severity } from '../../api/contract';
import { dollars } from '../../api/format';
import { SEVERITIES } from '../../core/library/types';
import { LoopfoldError } from '../../core/problem';
import { listNames } from '../../core/text';
import type { Engine } from '../../engine/engine';
import { readText } from '../../engine/workspace/read-text';
import { command, type Consent, type Host } from './host';
import { findingLines, inventoryLines, summaryLines } from './library-printing';
import { changeLines, diffOf, editsAsJson } from './printing';
import { EXIT } from './terminal';

interface DoctorOptions extends Consent {
  variant?: string;
  failOn: Severity | 'never';
  all?: boolean;
  inventory?: boolean;
  listTools?: boolean;
  fix?: string;
  action?: string;
  skill?: string[];
  tool?: string[];
  line?: string;
  owner?: string;
  name?: string;
  description?: string;
  body?: string;
  loads?: string[];
  skips?: string[];
  dropMentions?: boolean;
  propose?: boolean;
  dryRun?: boolean;
}

const ACTION_OPTIONS = 'Taking an action:';

function refuse(code: string, message: string, nextStep: string): never {
  throw new LoopfoldError({ code, message, nextStep });
}

function chosenAction({ id, actions }: LibraryFinding, { action: kind, line }: DoctorOptions): LibraryAction {
  const fitting = actions.filter((action) => (kind ?? action.kind) === action.kind);
  return (
    fitting.find((action) => line === undefined || ('line' in action && action.line === Number(line))) ??
    refuse(
      'no-such-action',
      `${id} has no such action.`,
      `Choose from ${listNames(actions.map((action) => ('line' in action ? `${action.kind} --line ${action.line}` : action.kind)))}.`,
    )
  );
}

/** The finding's action, with what the options say in place of its defaults. */
function filledIn(action: LibraryAction, options: DoctorOptions): LibraryAction {
  const { skill: skills, description, name, body } = options;
  const given: Record<string, unknown> = {
    skills,
    skill: skills?.[0],
    tools: options.tool,
    owner: options.owner,
    name,
    description,
    body: body && readText(body),
    shouldLoad: options.loads,
    shouldNotLoad: options.skips,
  };
  if (action.kind === 'describe' && description !== undefined)
    return { ...action, descriptions: [{ skill: skills?.[0] ?? action.descriptions[0]?.skill ?? '', description }] };
  const filled = {
    ...action,
    ...Object.fromEntries(Object.entries(given).filter(([key, value]) => key in action && value !== undefined)),
  };
  if (filled.kind === 'merge' && description !== undefined) return { ...filled, description };
  return filled.kind === 'prune' ? { ...filled, dropMentions: options.dropMentions } : filled;
}

const TEXT_OPTIONS: Partial<Record<LibraryAction['kind'], string>> = {
  'assign-owner': '--owner',
  describe: '--description (with --skill) or --propose',
  create: '--description and --body, or --propose',
  'add-triggers': '--loads (with --skill) or --propose',
  'prune-tools': '--tool',
};

async function fix(host: Host, engine: Engine, dir: string, options: DoctorOptions): Promise<void> {
  const { terminal } = host;
  const { findings } = await engine.getLibrary();
  const ofKind = findings.filter(({ kind }) => kind === options.fix).map(({ id }) => id);
  const finding =
    findings.find(({ id }) => id === options.fix) ??
    refuse(
      'unknown-finding',
      `There is no finding "${options.fix}".`,
      ofKind.length > 0 ? `Choose from ${listNames(ofKind, 5)}.` : `List them with \`loopfold doctor ${dir} --all\`.`,
    );
  let action = filledIn(chosenAction(finding, options), options);
  if (options.propose) {
    const { model, costUsd, maxCostUsd } = await engine.estimateLibraryText(action);
    terminal.tell(`One call to ${model}: about ${dollars(costUsd)}, with a cap of ${dollars(maxCostUsd)}.`);
    await host.confirm(options.yes, 'Ask the model?', '--yes', 'unconfirmed');
    ({ action } = await engine.proposeLibraryText(action));
  }
  const preview = await engine[options.dryRun ? 'previewLibraryAction' : 'takeLibraryAction'](action).catch(
    (error: unknown) => {
      if (!(error instanceof LoopfoldError) || error.problem.code !== 'text-needed') throw error;
      throw new LoopfoldError({
        ...error.problem,
        nextStep: `Pass ${TEXT_OPTIONS[action.kind] ?? '--skill or --description'}.`,
      });
    },
  );
  const { variant, title, edits, boundary, notes } = preview;
  terminal.result({ variant, title, action, edits: editsAsJson(edits), boundary, notes }, () => [
    ...changeLines(preview),
    '',
    ...edits.map(diffOf),
    ...notes,
    options.dryRun
      ? 'Nothing was added to the plan.'
      : `Added to the plan. Your files are untouched. Next: \`loopfold check ${dir}\`.`,
  ]);
}

async function examine(host: Host, engine: Engine, dir: string, options: DoctorOptions): Promise<void> {
  const view = await engine.getLibrary(options.variant);
  host.terminal.result(view, () => [
    ...(options.inventory ? inventoryLines(view) : []),
    ...findingLines(view.findings, options.all ?? false),
    ...(view.findings.length > 0 ? [''] : []),
    ...summaryLines(dir, view),
  ]);
  for (const { file, message, nextStep } of view.problems)
    host.terminal.tell(`${file ? `${file}: ` : ''}${message} ${nextStep}`);
  const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(options.failOn as Severity) + 1);
  // A check that could not read its inputs has not passed.
  if (view.problems.length > 0) process.exitCode = EXIT.failure;
  else if (view.findings.some(({ severity }) => failing.includes(severity))) process.exitCode = EXIT.worse;
}

export function addLibraryCommands(program: Command, host: Host): void {
  command(
    program,
    'doctor <dir>',
    'Find what is wrong with the skills, tools and system prompt',
    'doctor . --fix ownerless --owner @acme/support',
  )
    .addOption(new Option('--variant <id>', 'the variant to examine (default: the newest)').conflicts('fix'))
    .addOption(
      new Option('--fail-on <severity>', 'exit with 1 on a finding this severe')
        .choices([...SEVERITIES, 'never'])
        .default('warning'),
    )
    .option('--all', 'list every finding, not five of each kind')
    .option('--inventory', 'also print each skill and tool with its figures')
    .option('--list-tools', 'first start the MCP servers, to list their tools')
    .optionsGroup(ACTION_OPTIONS)
    .option('--fix <finding>', 'add a finding’s action to the plan')
    .option('--dry-run', 'show the diff without adding it')
    .option('--action <kind>', 'another of its actions than the first')
    .option('--skill <names...>', 'the skills to act on; a merge keeps the first')
    .option('--tool <names...>', 'the tools to prune')
    .option('--line <number>', 'the line of the rule to drop')
    .option('--owner <owners>', 'the CODEOWNERS entry to assign')
    .option('--name <name>', 'the new skill’s name')
    .option('--description <text>', 'the new description')
    .option('--body <file>', 'the file that holds the new skill’s instructions')
    .option('--loads <requests...>', 'requests that should load the skill')
    .option('--skips <requests...>', 'requests that should not')
    .option('--drop-mentions', 'when pruning, also drop the lines that call the skill')
    .option('--propose', 'let a model write the text, after an estimate')
    .action(async (dir: string, options: DoctorOptions, doctor: Command) => {
      const stray = doctor.options.find(
        (option) => option.helpGroupHeading === ACTION_OPTIONS && option.attributeName() in options,
      );
      if (stray && options.fix === undefined)
        refuse('usage', `${stray.long} does nothing without --fix.`, 'Name a finding with --fix, or leave it out.');
      const engine = await host.open(dir);
      if (options.listTools) {
        await host.obtainTrust((await engine.getLibrary(options.variant)).untrusted, options);
        await engine.listTools(options.variant);
      }
      await (options.fix === undefined ? examine : fix)(host, engine, dir, options);
    });
}
