export type Random = () => number;

/** A task whose true pass rates are known. */
export interface SimulatedTask {
  before: number;
  after: number;
  touched: boolean;
}

export interface Shape {
  name: string;
  tasks: number;
  drawRate: (random: Random) => number;
  /** Turns a harmless suite into a broken one. */
  damage: (suite: SimulatedTask[]) => SimulatedTask[];
  /** Baseline runs per task that earlier checks have already paid for. */
  storedRuns: number;
}

const TOUCHED_SHARE = 0.3;

/** Marsaglia's xorshift, with the seed scrambled so that neighbouring seeds part at once. */
export function seededRandom(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export function drawSuite(shape: Shape, random: Random): SimulatedTask[] {
  return Array.from({ length: shape.tasks }, (_, index) => {
    const rate = shape.drawRate(random);
    return { before: rate, after: rate, touched: index < shape.tasks * TOUCHED_SHARE };
  });
}

function mostlySteady(random: Random): number {
  const tenth = Math.floor(random() * 10);
  if (tenth === 0) return 0.5;
  return tenth <= 2 ? 0.8 : 0.98;
}

function breakOne(touched: boolean, before: number, after: number): Shape['damage'] {
  return (suite) => suite.with(touched ? 0 : -1, { before, after, touched });
}

function lowerAll(drop: number): Shape['damage'] {
  return (suite) => suite.map((task) => ({ ...task, after: task.before - drop }));
}

export const REFERENCE: Shape = {
  name: 'Reference',
  tasks: 20,
  drawRate: mostlySteady,
  damage: breakOne(true, 0.98, 0.5),
  storedRuns: 0,
};

export const UNTOUCHED: Shape = {
  ...REFERENCE,
  name: 'Break in an untouched task',
  damage: breakOne(false, 0.98, 0.5),
};

export const BROAD: Shape = { ...REFERENCE, name: 'Every task drops 10 points', damage: lowerAll(0.1) };

export const ALL_FLAKY: Shape = {
  ...REFERENCE,
  name: 'All flaky (0.5), one falls to 0.05',
  drawRate: () => 0.5,
  damage: breakOne(true, 0.5, 0.05),
};

export const OTHER_SHAPES: Shape[] = [
  BROAD,
  { ...REFERENCE, name: 'Every task drops 20 points', damage: lowerAll(0.2) },
  { ...REFERENCE, name: 'Total break (1 to 0)', damage: breakOne(true, 1, 0) },
  { ...REFERENCE, name: 'Mild break (0.98 to 0.7)', damage: breakOne(true, 0.98, 0.7) },
  { ...REFERENCE, name: '5 tasks', tasks: 5 },
  { ...REFERENCE, name: '200 tasks', tasks: 200 },
  { ...REFERENCE, name: '200 tasks, each drops 5 points', tasks: 200, damage: lowerAll(0.05) },
  ALL_FLAKY,
  {
    ...REFERENCE,
    name: 'All shaky (0.75), one falls to 0.25',
    drawRate: () => 0.75,
    damage: breakOne(true, 0.75, 0.25),
  },
  {
    ...REFERENCE,
    name: 'Rates from Beta(5, 1), 0.95 falls to 0.45',
    drawRate: (random) => random() ** (1 / 5),
    damage: breakOne(true, 0.95, 0.45),
  },
  {
    ...REFERENCE,
    name: 'Uniform rates, 0.9 falls to 0.4',
    drawRate: (random) => random(),
    damage: breakOne(true, 0.9, 0.4),
  },
  { ...REFERENCE, name: '10 baseline runs reused', storedRuns: 10 },
  { ...REFERENCE, name: '100 baseline runs reused', storedRuns: 100 },
];
