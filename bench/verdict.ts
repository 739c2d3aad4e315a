import { measure } from './verdict/measure';
import { exactTest, loopfold, lowerTotal, type Rule } from './verdict/rules';
import { OTHER_SHAPES, REFERENCE, UNTOUCHED, type Shape } from './verdict/suites';

/** The rule's constants were chosen on seeds below 100. */
const SEED = 7001;

const RULES: [name: string, rule: Rule][] = [
  ['Loopfold', loopfold],
  ['Lower total, 2 repeats', lowerTotal],
  ['Exact test, 24 repeats', exactTest],
];

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

function printRow(cells: readonly string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

function printShape(shape: Shape, suites: number, seed: number): void {
  for (const [index, [name, rule]] of RULES.entries()) {
    const { caught, falseAlarms, holds, unclear, runs, rounds, rulesOut, overclaimed } = measure(
      rule,
      shape,
      suites,
      seed,
    );
    const shares = [caught, falseAlarms, holds, unclear].map(percent);
    const claim = rulesOut === null ? ['', ''] : [rulesOut, overclaimed].map(percent);
    printRow([index === 0 ? shape.name : '', name, ...shares, runs.toFixed(0), rounds.toFixed(1), ...claim]);
  }
}

export async function benchVerdict(): Promise<void> {
  const columns = [
    'Suite',
    'Rule',
    'Caught',
    'False alarms',
    'Holds',
    'Unclear',
    'Mean runs',
    'Rounds',
    'Rules out',
    'Overclaimed',
  ];
  printRow(columns);
  printRow(columns.map(() => '---'));
  printShape(REFERENCE, 3000, SEED);
  printShape(UNTOUCHED, 3000, SEED + 1);
  for (const [index, shape] of OTHER_SHAPES.entries())
    printShape(shape, shape.tasks > 100 ? 200 : 1000, SEED + 2 + index);
}
