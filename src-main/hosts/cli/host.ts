import type { Command } from 'commander';
import type { Activity, ServerTrust } from '../../api/contract';
import { LoopfoldError } from '../../core/problem';
import { createEngine, type Engine } from '../../engine/engine';
import { Terminal } from './terminal';

export interface Consent {
  yes?: boolean;
  trust?: boolean;
}

/** Declares a command with its example. Every command takes the two consents, so that a script can always pass them. */
export function command(program: Command, usage: string, summary: string, example: string): Command {
  return program
    .command(usage)
    .description(summary)
    .option('-y, --yes', 'accept the estimate or the diff, where there is one')
    .option('--trust', 'trust the folder’s servers, hooks and commands, where any would run')
    .addHelpText('after', `\nExample:\n  loopfold ${example}`);
}

export function serverLines(servers: ServerTrust[]): string[] {
  return servers.flatMap(({ name, command: line, environment, file }) => [
    `  ${name} (${file}): ${line}`,
    ...environment.map((variable) => `    ${variable}`),
  ]);
}

/** What every command has: an engine, a terminal, and the two questions that are ever asked. */
export class Host {
  readonly terminal: Terminal;
  /** A command that starts long work sets this to show it. */
  onActivity: (activity: Activity) => void = () => {};
  private readonly resourcesDir: string;
  private engine: Engine | undefined;

  constructor(resourcesDir: string, isJson: boolean) {
    this.resourcesDir = resourcesDir;
    this.terminal = new Terminal(isJson);
  }

  start(env = process.env): Engine {
    const events = {
      changed: () => {},
      progress: this.terminal.progress.bind(this.terminal),
      activity: (activity: Activity) => this.onActivity(activity),
    };
    this.engine ??= createEngine({ events, env, resourcesDir: this.resourcesDir });
    return this.engine;
  }

  async open(dir: string): Promise<Engine> {
    await this.start().loadProject(dir);
    return this.start();
  }

  async confirm(isGiven: boolean | undefined, question: string, flag: string, code: string): Promise<void> {
    if (isGiven || (this.terminal.canAsk && (await this.terminal.confirm(question)))) return;
    const message = this.terminal.canAsk
      ? 'Declined. Nothing was run or changed.'
      : `This needs an answer to “${question}”, and there is no terminal to ask in.`;
    throw new LoopfoldError({ code, message, nextStep: `Read what is shown above, then pass ${flag} to accept it.` });
  }

  async obtainTrust(untrusted: ServerTrust[], { trust }: Consent): Promise<void> {
    if (untrusted.length === 0) return;
    this.terminal.tell('These commands would run, with your own permissions:', ...serverLines(untrusted));
    await this.confirm(trust, 'Trust them?', '--trust', 'untrusted');
    await this.start().trustServers(untrusted.map((server) => ({ ...server, trusted: true })));
  }

  async close(): Promise<void> {
    await this.engine?.close();
  }
}
