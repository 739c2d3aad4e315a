import { createInterface } from 'node:readline/promises';
import { stripVTControlCharacters, styleText } from 'node:util';
import stringWidth from 'string-width';
import type { Problem, RunProgress } from '../../api/contract';
import { dollars } from '../../api/format';
import type { Verdict } from '../../core/evals/verdict/rule';

export const EXIT = { fine: 0, holds: 0, worse: 1, failure: 2, unclear: 3 } as const;

const PIPED_PROGRESS_EVERY_MS = 10_000;
const TONES = { holds: 'green', worse: 'red', unclear: 'yellow', bold: 'bold', dim: 'dim' } as const;

/** A line in parts, so that styles are added only after the project's text has been made safe. */
export type Line = string | (string | [tone: keyof typeof TONES, text: string])[];

/** Escape sequences in a prompt or a model's answer could redraw the screen, or hide a command from the trust prompt. */
function inert(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '');
}

function render(lines: Line[], stream: NodeJS.WriteStream): string {
  const hasColour = stream.isTTY && stream.hasColors();
  const part = (piece: Exclude<Line, string>[number]): string =>
    typeof piece === 'string'
      ? inert(piece)
      : hasColour
        ? styleText(TONES[piece[0]], inert(piece[1]))
        : inert(piece[1]);
  return lines.map((line) => `${(typeof line === 'string' ? [line] : line).map(part).join('').trimEnd()}\n`).join('');
}

export function verdictPart(verdict: Verdict): [Verdict, string] {
  return [verdict, verdict.charAt(0).toUpperCase() + verdict.slice(1)];
}

/** Columns as wide as their widest cell. */
export function table(rows: string[][], indent = '  '): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? '')), 0),
  );
  return rows.map(
    (row) =>
      indent +
      row.map((cell, column) => cell + ' '.repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(cell)))).join('  '),
  );
}

/** Results go to stdout. Progress, questions and warnings go to stderr. */
export class Terminal {
  readonly isJson: boolean;
  private lastProgressAt = Date.now();

  constructor(isJson: boolean) {
    this.isJson = isJson;
  }

  get canAsk(): boolean {
    return Boolean(process.stdin.isTTY && process.stderr.isTTY);
  }

  result(json: object, lines: () => Line[]): void {
    process.stdout.write(this.isJson ? `${JSON.stringify(json)}\n` : render(lines(), process.stdout));
  }

  /** Text that is the result for a person, and only progress for a program. */
  narrate(...lines: Line[]): void {
    const stream = this.isJson ? process.stderr : process.stdout;
    stream.write(render(lines, stream));
  }

  tell(...lines: Line[]): void {
    process.stderr.write(render(lines, process.stderr));
  }

  fail(problem: Problem): void {
    const place = problem.file ? `${problem.file}${problem.line ? `:${problem.line}` : ''}: ` : '';
    this.tell([['worse', 'Error: '], `${place}${problem.message}`], problem.nextStep);
    if (this.isJson) this.result({ error: problem }, () => []);
    process.exitCode = EXIT.failure;
  }

  /** Part of a line, as it arrives. */
  stream(text: string): void {
    (this.isJson ? process.stderr : process.stdout).write(inert(text));
  }

  /** Empty where the user gives nothing, or presses Ctrl+C or Ctrl+D. */
  async ask(prompt: string): Promise<string> {
    const lines = createInterface({ input: process.stdin, output: process.stderr });
    try {
      return (await lines.question(prompt).catch(() => '')).trim();
    } finally {
      lines.close();
    }
  }

  async confirm(question: string): Promise<boolean> {
    return /^y(es)?$/i.test(await this.ask(`${question} [y/N] `));
  }

  progress(progress: RunProgress | null): void {
    const isTTY = process.stderr.isTTY && process.env.TERM !== 'dumb';
    if (isTTY) process.stderr.write('\r\x1b[K');
    if (!progress || (!isTTY && Date.now() - this.lastProgressAt < PIPED_PROGRESS_EVERY_MS)) return;
    this.lastProgressAt = Date.now();
    const { done, planned, errors, spentUsd, secondsLeft } = progress;
    const parts = [
      `${done} of ${planned} runs`,
      errors > 0 && `${errors} errors`,
      `${dollars(spentUsd)} spent`,
      secondsLeft !== null && `about ${secondsLeft} s left`,
    ];
    process.stderr.write(`${parts.filter(Boolean).join(', ')}${isTTY ? '' : '\n'}`);
  }
}
