import type { Command } from 'commander';
import type { ModelView } from '../../api/contract';
import { UNKNOWN } from '../../api/format';
import { LoopfoldError } from '../../core/problem';
import { command, type Host } from './host';
import { dollarAmount } from './options';
import { table } from './terminal';

/** What most models charge for reading their cache, as a share of the input price. */
const USUAL_CACHE_READ = 0.1;

interface PriceFlags {
  input?: number;
  output?: number;
  cacheRead?: number;
  reset?: boolean;
}

function modelRow({ id, contextTokens, outputTokens, price, isOwnPrice, isOffered, lifecycle }: ModelView): string[] {
  const notes = [isOwnPrice && 'your price', isOffered === false && 'not listed by the endpoint', lifecycle];
  return [
    id,
    ...[contextTokens, outputTokens].map((tokens) => tokens?.toLocaleString('en') ?? UNKNOWN),
    ...[price?.input, price?.output, price?.cacheRead].map((usd) => (usd === undefined ? UNKNOWN : `$${usd}`)),
    notes.filter(Boolean).join(', '),
  ];
}

export function addModelCommands(program: Command, host: Host): void {
  const { terminal } = host;

  command(program, 'models', 'List the endpoint’s models, with their limits and prices', 'models --json').action(
    async () => {
      const view = await host.start().listModels();
      terminal.result(view, () => [
        ...table(
          [['Model', 'Context', 'Longest reply', 'Input', 'Output', 'Cache read', ''], ...view.models.map(modelRow)],
          '',
        ),
        '',
        'Prices are per million tokens. Set your own with `loopfold price`.',
        ...(view.note ? [view.note] : []),
      ]);
    },
  );

  command(
    program,
    'price <model>',
    'Set a model’s price, in dollars per million tokens',
    'price my-model --input 3 --output 15',
  )
    .option('--input <dollars>', 'for the prompt', dollarAmount)
    .option('--output <dollars>', 'for the reply', dollarAmount)
    .option('--cache-read <dollars>', 'for a cached prompt (default: a tenth of the input price)', dollarAmount)
    .option('--reset', 'forget your own price')
    .action(async (model: string, { input, output, cacheRead, reset }: PriceFlags) => {
      const price =
        input === undefined || output === undefined
          ? null
          : { input, output, cacheRead: cacheRead ?? Number((input * USUAL_CACHE_READ).toPrecision(12)) };
      if (Boolean(reset) === Boolean(price))
        throw new LoopfoldError({
          code: 'usage',
          message: 'A price needs both --input and --output, and --reset needs neither.',
          nextStep: 'See `loopfold price --help`.',
        });
      await host.start().setPrice(model, price);
      terminal.result({ model, price }, () => [
        price
          ? `${model} now costs $${price.input} for input, $${price.output} for output and $${price.cacheRead} for cache reads, per million tokens.`
          : `${model} has no price of your own.`,
        'Stored runs keep the cost that they had when they were made.',
      ]);
    });
}
