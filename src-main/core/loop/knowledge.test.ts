import { describe, expect, it } from 'vitest';
import { knowledgeOf } from './knowledge';

const POLICY =
  '# Policies\n\n## Refunds\nWe refund the price within five days.\n\n## Shipping\nParcels are shipped daily.\n';
const lookUp = knowledgeOf([
  ['en.md', POLICY],
  ['zh.md', '# 保修\n耳机X200的保修期为两年。\n# 发票\n电子发票在付款后开具。'],
]);

describe('a lookup', () => {
  it.each([
    ['how is it refunded', 'en.md:4 (Policies > Refunds)'],
    ['ship a parcel', 'en.md:7 (Policies > Shipping)'],
    ['保修多久', 'zh.md:2 (保修)'],
    ['怎么开发票？', 'zh.md:4 (发票)'],
    ['ｘ２００', 'zh.md:2 (保修)'],
    ['票', 'zh.md:4 (发票)'],
    ['giraffe', 'Nothing matches'],
  ])('of %s finds %s first', (query, source) => {
    expect(lookUp(query).slice(0, source.length)).toBe(source);
  });

  it('reads a file with a BOM and CRLF as the clean one', () => {
    expect(knowledgeOf([['en.md', `\uFEFF${POLICY.replaceAll('\n', '\r\n')}`]])('refund')).toBe(
      knowledgeOf([['en.md', POLICY]])('refund'),
    );
  });

  it('splits a long line between characters', () => {
    const found = knowledgeOf([['long.txt', `a${'𠮷'.repeat(20_000)}`]])('𠮷');
    expect([found.length < 13_000, /\p{Surrogate}/u.test(found)]).toEqual([true, false]);
  });
});
