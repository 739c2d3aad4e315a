import MiniSearch from 'minisearch';

const UNSPACED = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}';
const RUNS = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const STOP_WORDS = new Set(
  'a an and are as at be by can do for from how i in is it my of on or the to what with'.split(' '),
);

/** Enough to let "refunds", "refunded" and "refunding" meet. */
function stemOf(word: string): string {
  return word.length <= 3
    ? word
    : word
        .replace(/ies$/, 'y')
        .replace(/(?<=.{3})(ing|ed|es|(?<!s)s|e)$/, '')
        .replace(/(?<=.{2}(\p{L}))\1$/u, '');
}

/** Chinese has no spaces, and a dictionary splits a query and a passage differently, so it goes by pairs of characters. */
function termsOf(text: string, isQuery: boolean): string[] {
  const spaced = text
    .normalize('NFKC')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase();
  return [...spaced.matchAll(RUNS)].flatMap(([word, unspaced]) => {
    if (!unspaced) return STOP_WORDS.has(word) ? [] : stemOf(word);
    const characters = Array.from(unspaced);
    const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`);
    return isQuery && pairs.length > 0 ? pairs : [...pairs, ...characters];
  });
}

/** Ranks items by keywords in English or Chinese. The index is built at the first search. */
export function searchOver<Item>(
  items: readonly Item[],
  describe: (item: Item) => { title: string; text: string },
): (query: string, most: number) => Item[] {
  let index: MiniSearch | undefined;
  return (query, most) => {
    if (!index) {
      index = new MiniSearch({ fields: ['title', 'text'], tokenize: (text) => termsOf(text, false) });
      index.addAll(items.map((item, id) => ({ id, ...describe(item) })));
    }
    return index
      .search(query, {
        boost: { title: 2 },
        prefix: (term) => term.length > 3,
        tokenize: (text) => termsOf(text, true),
      })
      .slice(0, most)
      .map(({ id }) => items[id as number] as Item);
  };
}
