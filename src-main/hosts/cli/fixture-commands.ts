import type { Command } from 'commander';
import { stringify } from 'yaml';
import type { RecordedFixtures, RecordOptions } from '../../api/fixture-contract';
import { sum } from '../../core/collections';
import { LoopfoldError } from '../../core/problem';
import { listNames, plural } from '../../core/text';
import { command, type Host } from './host';

function notesOn({ taskId, runs, fixtures, missing, canSave }: RecordedFixtures): string[] {
  return [
    runs === 0 && `${taskId} has no stored run.`,
    missing.length > 0 && `${taskId} still needs a fixture of your own for ${listNames(missing)}.`,
    !canSave &&
      fixtures.length > 0 &&
      `${taskId} is in one of the project’s own files. Import it with \`loopfold tasks --add\` first.`,
  ].filter((note) => note !== false);
}

export function addFixtureCommands(program: Command, host: Host): void {
  command(
    program,
    'fixtures <dir>',
    'Record what read-only tools answered in stored runs as fixtures',
    'fixtures . --tasks late-parcel --save',
  )
    .option('--tasks <ids...>', 'only these tasks')
    .option('--model <model>', 'read the runs of this model')
    .option('--save', 'write them into the tasks (default: print them for review)')
    .action(async (dir: string, { tasks, model, save }: RecordOptions) => {
      const engine = await host.open(dir);
      const recorded = await engine.recordFixtures({ tasks, model, save });
      if (recorded.every(({ runs }) => runs === 0))
        throw new LoopfoldError({
          code: 'no-runs',
          message: 'There are no stored runs to record from.',
          nextStep: `Run \`loopfold eval ${dir}\` first.`,
        });
      const found = recorded.filter(({ fixtures, canSave }) => fixtures.length > 0 && (canSave || !save));
      const count = `${plural(sum(found.map(({ fixtures }) => fixtures.length)), 'fixture')} for ${plural(found.length, 'task')}`;
      host.terminal.tell(...recorded.flatMap(notesOn));
      if (!save)
        host.terminal.tell(
          `${count}. They hold what your servers returned: read them, then pass --save to add them to the tasks.`,
        );
      host.terminal.result({ tasks: recorded, saved: save ?? false }, () => [
        save
          ? `Saved ${count}.${found.length > 0 ? ' Those tasks now need new runs.' : ''}`
          : stringify(
              found.map(({ taskId, fixtures }) => ({ id: taskId, fixtures })),
              { lineWidth: 0 },
            ),
      ]);
    });
}
