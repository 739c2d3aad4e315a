import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { isLookup } from '../../../core/changes/boundary/shortcuts';
import { LoopfoldError } from '../../../core/problem';
import { MANIFEST_PATH } from '../../../core/project/manifest';
import { oneLine, shorten } from '../../../core/text';
import type { ModelEvent } from '../../../core/trace/events';
import { CallFailed } from '../../models/api-errors';
import { killGroup } from '../../tools/child-processes';
import { MEBIBYTE } from '../../workspace/read-text';
import type { ProxiedCall } from '../proxy/model-proxy';
import type { ProxiedRun, Runtime } from '../proxy/proxied-run';
import { AgentFinder } from './agent-finder';
import { parseLine, type ProgramLine } from './protocol';

const MOST_OUTPUT = 64 * MEBIBYTE;
const STDERR_KEPT = 4000;
const TIME_TO_LEAVE_MS = 2000;

/** The user's own program, for one run. */
export class Program implements Runtime {
  private readonly run: ProxiedRun;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly finder: AgentFinder;
  private readonly gone: Promise<number | string | null>;
  private onReplyLine: ((text: string) => void) | undefined;
  private stderr = '';

  constructor(run: ProxiedRun, child: ChildProcessWithoutNullStreams, start: object) {
    this.run = run;
    this.child = child;
    this.finder = new AgentFinder(run);
    this.gone = new Promise((resolve) => child.on('close', (code, signal) => resolve(code ?? signal)));
    child.on('error', (error) => run.end(notStarted(child.spawnfile, error.message)));
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (this.stderr = (this.stderr + text).slice(-STDERR_KEPT)));
    let written = 0;
    child.stdout.on('data', ({ length }: Buffer) => {
      if ((written += length) > MOST_OUTPUT) run.end(new CallFailed('The program wrote more than 64 MiB in one run.'));
    });
    createInterface({ input: child.stdout, crlfDelay: Infinity }).on('line', (text) => {
      try {
        const line = parseLine(text);
        if (line) this.hear(line);
      } catch (error) {
        run.end(error);
      }
    });
    this.write(start);
  }

  place(call: ProxiedCall): number | null {
    return this.finder.place(call);
  }

  onReply(event: ModelEvent): void {
    this.finder.onReply(event);
  }

  async takeTurn(text: string): Promise<string> {
    const replied = new Promise<{ reply: string }>((resolve) => (this.onReplyLine = (reply) => resolve({ reply })));
    this.write({ type: 'user', text });
    const first = await Promise.race([replied, this.gone.then((code) => ({ code }))]);
    if ('reply' in first) {
      this.run.tracer.closeAll(false);
      return first.reply;
    }
    const lines = this.stderr.split('\n').map(oneLine).filter(Boolean);
    const said = lines.findLast((line) => /^[\w.]*(error|exception)\b/i.test(line)) ?? lines.at(-1);
    throw new CallFailed(
      `The program ended (${first.code}) without a reply line.${said ? ` It printed: ${shorten(said, 300)}` : ''}`,
    );
  }

  async close(isDone: boolean): Promise<void> {
    const leaving = (): Promise<unknown> =>
      Promise.race([this.gone, sleep(TIME_TO_LEAVE_MS, undefined, { ref: false })]);
    this.child.stdin.end();
    if (isDone) await leaving();
    killGroup(this.child);
    await leaving();
  }

  /** In ASCII, which reads the same whatever encoding the program assumes. */
  private write(line: object): void {
    const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    this.child.stdin.write(`${JSON.stringify(line).replace(/[\u0080-\uffff]/g, escape)}\n`);
  }

  private hear(line: ProgramLine): void {
    const { run } = this;
    const parent = run.tracer.openAgents.at(-1)?.id ?? null;
    run.lastHeardAt = performance.now();
    if (line.type === 'reply') this.onReplyLine?.(line.text);
    else if (line.type === 'error') run.end(new CallFailed(`The program reported: ${shorten(line.message, 300)}`));
    else if (line.type === 'skill') run.tracer.noteSkill(line.name, '', parent);
    else {
      const { name, input, result = '', is_error: isError, is_action: isAction = !isLookup(name) } = line;
      const text = typeof result === 'string' ? result : JSON.stringify(result);
      run.state.note({
        kind: 'tool',
        ...run.tracer.byCode(parent),
        name,
        input,
        result: text,
        isError,
        isAction,
        source: 'live',
      });
    }
  }
}

function notStarted(program: string, cause: string): LoopfoldError {
  return new LoopfoldError({
    code: 'program-failed',
    message: `The program "${program}" did not start: ${cause}.`,
    file: MANIFEST_PATH,
    nextStep: 'Check `command`, and that the program is on the PATH.',
  });
}
