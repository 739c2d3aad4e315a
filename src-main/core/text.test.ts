import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { shorten } from './text';

describe('shorten', () => {
  it('keeps within the limit, and cuts only between characters', async () => {
    const characters = fc.array(fc.constantFrom('a', '退', '😀', '👨‍👩‍👧', 'e\u0301', '🇬🇧'), {
      minLength: 1,
      maxLength: 12,
    });
    await fc.assert(
      fc.property(characters, fc.integer({ min: 1, max: 30 }), (parts, limit) => {
        const cut = shorten(parts.join(''), limit);
        expect(cut.length).toBeLessThanOrEqual(limit);
        expect([parts.join(''), ...parts.map((_, count) => `${parts.slice(0, count).join('')}…`)]).toContain(cut);
      }),
      { seed: 6 },
    );
  });
});
