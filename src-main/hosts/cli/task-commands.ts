import type { Command } from 'commander';
import { withTasks } from '../../core/evals/formats/task-edits';
import type { Task } from '../../core/evals/task';
import { LoopfoldError } from '../../core/problem';
import { oneLine, plural, shorten } from '../../core/text';
import { dollars } from '../../api/format';
import type { Engine } from '../../engine/engine';
import { command, type Consent, type Host } from './host';
import { table } from './terminal';

interface TaskOptions extends Consent {
  add?: string;
  share?: string[];
  draft?: boolean;
  withModel?: boolean;
}

export function addTaskCommands(program: Command, host: Host): void {
  const { terminal } = host;

  async function draft(engine: Engine, { withModel, yes }: TaskOptions): Promise<Task[]> {
    if (!withModel) return engine.draftTasks('examples');
    const { model, costUsd, maxCostUsd } = await engine.estimateDraftTasks();
    terminal.tell(`One call to ${model}. Estimated cost: ${dollars(costUsd)}. Hard cap: ${dollars(maxCostUsd)}.`);
    await host.confirm(yes, 'Make it?', '--yes', 'not-confirmed');
    return engine.draftTasks('model');
  }

  command(
    program,
    'tasks <dir>',
    'List the tasks and what they leave uncovered, add a file of them, or draft some',
    'tasks . --draft > drafts.yaml',
  )
    .option('--add <file>', 'add the tasks of a YAML, kit, evals.json or CSV file to the shared set')
    .option('--share <ids...>', 'move reviewed tasks that were made from traffic into the shared set')
    .option('--draft', 'print drafts for review, from the examples in the agents’ descriptions')
    .option('--with-model', 'have the model write the drafts, from the agents’ prompts')
    .action(async (dir: string, options: TaskOptions) => {
      const engine = await host.open(dir);
      if (options.draft || options.withModel) {
        const drafts = await draft(engine, options);
        terminal.tell(`${plural(drafts.length, 'draft')}. Review them in a file, then add it with --add.`);
        return terminal.result({ drafts }, () => [withTasks(null, drafts)]);
      }
      if (options.add) await engine.saveTasks(await engine.readTaskFile(options.add));
      for (const id of options.share ?? []) await engine.shareTask(id);
      const { tasks, gaps, problem } = await engine.getTasks();
      if (problem && !problem.code.startsWith('store-')) throw new LoopfoldError(problem);
      if (problem) terminal.tell(`Coverage is left out. ${problem.message} ${problem.nextStep}`);
      terminal.result({ tasks: tasks.map(({ task, ...place }) => ({ ...task, ...place })), gaps }, () => [
        plural(tasks.length, 'task'),
        ...table(tasks.map(({ task }) => [task.id, shorten(oneLine(task.turns.join(' / ')), 80)])),
        ...(gaps.length > 0 ? ['', ...gaps.map(({ message }) => `${message}.`)] : []),
      ]);
    });

  command(
    program,
    'guard <dir> <change> <line>',
    'Add a task that guards a line of a boundary report',
    'guard . fold-returns shortcut:shipping',
  )
    .option('--turn <text...>', 'what the user says (default: as in a task that goes this way)')
    .action(async (dir: string, change: string, line: string, { turn }: { turn?: string[] }) => {
      const engine = await host.open(dir);
      const task = await engine.draftGuardTask(change, line, turn);
      if (task.turns.length === 0) {
        throw new LoopfoldError({
          code: 'no-turn',
          message: 'No task goes this way yet, so there is no request to start from.',
          nextStep: 'Give one with --turn.',
        });
      }
      await engine.saveTasks([task]);
      terminal.result({ task }, () => [`Added ${task.id} to the shared tasks:`, withTasks(null, [task])]);
    });
}
