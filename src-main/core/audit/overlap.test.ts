import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { similarPairs } from './overlap';

const words = (stem, count) => Array.from({ length: count }, (_, index) => `${stem}${index}`).join(' ');

describe('similarPairs', () => {
  it('measures the share of phrases in common, whatever the case and punctuation', () => {
    const shared = words('both', 52);
    const [pair, ...others] = similarPairs(
      [`${shared} ${words('a', 50)}`, words('other', 100), `${shared.toUpperCase()}.\r\n${words('b', 50)}`],
      0.2,
    );
    expect([pair, others]).toEqual([{ first: 0, second: 2, overlap: 0.5 }, []]);
  });

  it('reads Chinese, which has no spaces', () => {
    const texts = [
      '请先查询订单状态，再告诉客户预计送达日期。',
      '请先查询订单状态，再告诉客户退款金额。',
      '阅读设备日志并统计错误代码。',
    ];
    expect(similarPairs(texts, 0.3)).toMatchObject([{ first: 0, second: 1 }]);
  });

  it('pairs no empty texts', () => {
    expect(similarPairs(['', '', '...'], 0)).toEqual([]);
  });

  it('gives a few pairs for each of many copies, not every pair', () => {
    const pairs = similarPairs(Array(400).fill(words('same', 40)), 0.9);
    expect(new Set(pairs.flatMap(({ first, second }) => [first, second])).size).toBe(400);
    expect(pairs.length).toBeLessThan(3000);
  });

  it('finds one near copy among texts that share boilerplate', async () => {
    await fc.assert(
      fc.property(fc.nat(59), (original) => {
        const texts = Array.from({ length: 60 }, (_, index) => `${words('boiler', 30)} ${words(`own${index}x`, 120)}`);
        expect(similarPairs([...texts, `${texts[original]} ${words('new', 60)}`], 0.5)).toMatchObject([
          { first: original, second: 60 },
        ]);
      }),
      { seed: 3, numRuns: 20 },
    );
  });
});
