import type { Command } from 'commander';
import { InvalidArgumentError } from 'commander';

export function wholeNumber(most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

export function dollarAmount(text: string): number {
  const amount = Number(text.replace(/^\$/, '') || NaN);
  if (amount >= 0 && Number.isFinite(amount)) return amount;
  throw new InvalidArgumentError('Give an amount in dollars, such as 2.50.');
}

/** What every command that runs tasks takes. */
export function withRunOptions(command: Command): Command {
  return command
    .option('--tasks <file>', 'tasks in Loopfold’s format, the kit’s, evals.json or CSV')
    .option('--model <model>', 'the main loop’s model (default: the project’s)')
    .option('--runner <runner>', 'built-in (the default), claude-code or command')
    .option('--test-setup', 'declare that the project’s own program reaches nothing real')
    .option('--concurrency <runs>', 'the most runs in flight (default: 8)', wholeNumber(256))
    .option('--max-cost <dollars>', 'the hard cap on spend (default: 5)', dollarAmount)
    .option('--max-tokens <tokens>', 'a hard cap on tokens, needed for a model with no price', wholeNumber(1e12));
}
