import { describe, expect, it } from 'vitest';
import { chanceOfDrop } from './exact-test';
import { mean, passHatK, passRateInterval, quantile } from './statistics';

const of = (passes: number, runs: number) => ({ passes, runs });

describe('summaries', () => {
  it('gives no figure for no runs', () => {
    expect([mean([]), quantile([], 0.5), passHatK([of(1, 1)], 2), passRateInterval([of(0, 0)])]).toEqual([
      null,
      null,
      null,
      null,
    ]);
  });

  it('interpolates quantiles in numeric order', () => {
    expect([0, 0.5, 1].map((fraction) => quantile([100, 9, 20, 10], fraction))).toEqual([9, 15, 100]);
  });

  it('averages pass^k over the tasks with enough runs', () => {
    expect(passHatK([of(3, 4), of(1, 4), of(2, 2), of(1, 1)], 2)).toBeCloseTo((0.5 + 0 + 1) / 3);
  });
});

describe('the pass rate interval', () => {
  it("is Wilson's for one task", () => {
    expect(passRateInterval([of(8, 10)])).toEqual([expect.closeTo(0.4902, 3), expect.closeTo(0.9433, 3)]);
  });

  it('has width when every run agrees', () => {
    expect(passRateInterval([of(5, 5), of(5, 5)])).toEqual([expect.closeTo(0.7225, 3), 1]);
    expect(passRateInterval([of(0, 10)])).toEqual([0, expect.closeTo(0.2775, 3)]);
  });

  it('weighs tasks equally, however often each ran', () => {
    const [low, high] = passRateInterval([of(1000, 1000), of(0, 10)])!;
    expect((low + high) / 2).toBeCloseTo(0.5);
  });
});

describe('the exact test', () => {
  it('matches the hypergeometric tail', () => {
    expect(chanceOfDrop(of(4, 4), of(0, 4))).toBeCloseTo(1 / 70, 10);
    expect(chanceOfDrop(of(3, 4), of(1, 4))).toBeCloseTo(17 / 70, 10);
    expect(chanceOfDrop(of(5000, 5000), of(0, 1))).toBeCloseTo(1 / 5001, 10);
  });
});
