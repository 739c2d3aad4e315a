import { InvalidArgumentError, type Command } from 'commander';
import { once } from 'node:events';
import { join } from 'node:path';
import { Terminal } from './terminal';

const USUAL_PORT = 7867;

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 0 to 65535.');
}

export function addServeCommand(program: Command, packageDir: string): void {
  program
    .command('serve [dir]')
    .description('serve the window to a browser, on this machine’s loopback address only')
    .option('--port <number>', 'the port, or 0 for any free one', parsePort, USUAL_PORT)
    .addHelpText('after', '\nExample:\n  loopfold serve my-agent --port 8080')
    .action(async (dir: string | undefined, { port }: { port: number }) => {
      const { serve } = await import('../web/serve');
      const served = await serve({
        dir,
        port,
        pageDir: join(packageDir, 'out/renderer'),
        resourcesDir: join(packageDir, 'resources'),
        env: process.env,
      });
      const stopped = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
      const address = new URL(served.url);
      const terminal = new Terminal(program.opts<{ json?: boolean }>().json ?? false);
      terminal.result({ url: served.url }, () => [served.url]);
      terminal.tell(
        'Open this link in a browser. Whoever has it can act as you here, so keep it to yourself. Ctrl+C stops it.',
        `From another machine, first run: ssh -N -L ${address.port}:${address.host} THIS-MACHINE`,
      );
      await stopped;
      await served.close();
    });
}
