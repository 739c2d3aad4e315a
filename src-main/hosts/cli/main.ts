import { Command, CommanderError } from 'commander';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { version } from '../../../package.json';
import { toProblem } from '../../core/problem';
import { addChangeCommands } from './change-commands';
import { addDemoCommand } from './demo';
import { addEvalCommands } from './eval-commands';
import { addExportCommands } from './export-commands';
import { addFixtureCommands } from './fixture-commands';
import { Host } from './host';
import { addProjectCommands } from './project-commands';
import { addTaskCommands } from './task-commands';
import { addAuditCommands } from './audit-commands';
import { addLibraryCommands } from './library-commands';
import { addModelCommands } from './model-commands';
import { addPlaygroundCommands } from './playground-commands';
import { addReadingCommands } from './reading-commands';
import { addTrafficCommands } from './traffic-commands';
import { addServeCommand } from './serve-command';
import { endOnSignal } from './signals';
import { EXIT } from './terminal';
import { addWindowCommand } from './window-command';

const packageDir = fileURLToPath(new URL('../..', import.meta.url));
const host = new Host(join(packageDir, 'resources'), process.argv.includes('--json'));

const program = new Command('loopfold')
  .description('Fold a Claude agent’s subagents into one loop, with evals as the judge.')
  .version(version)
  .option('--json', 'print one JSON object on stdout')
  .configureHelp({ showGlobalOptions: true })
  .addHelpText('after', '\nExit codes: 0 fine or holds, 1 worse, 2 bad input or failure, 3 unclear.')
  .configureOutput({ outputError: () => {} })
  .hook('preAction', endOnSignal)
  .exitOverride();

addWindowCommand(program, packageDir);
addServeCommand(program, packageDir);
for (const add of [
  addDemoCommand,
  addProjectCommands,
  addChangeCommands,
  addTaskCommands,
  addEvalCommands,
  addFixtureCommands,
  addExportCommands,
  addTrafficCommands,
  addReadingCommands,
  addPlaygroundCommands,
  addModelCommands,
  addLibraryCommands,
  addAuditCommands,
])
  add(program, host);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => {});

/** The root command takes a folder, so commander reads a misspelt command as one, with too many arguments after it. */
function usageMessage({ code, message }: CommanderError): string {
  const [first = ''] = program.args;
  const isKnown = program.commands.some((command) => command.name() === first) || existsSync(first);
  return code === 'commander.excessArguments' && !isKnown
    ? `There is no command "${first}".`
    : message.replace(/^error: /, '');
}

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) host.terminal.fail(toProblem(error));
  else if (error.exitCode !== EXIT.fine) {
    host.terminal.fail({
      code: 'usage',
      message: usageMessage(error),
      nextStep: 'See `loopfold --help`, or `loopfold COMMAND --help`.',
    });
  }
} finally {
  await host.close();
}
