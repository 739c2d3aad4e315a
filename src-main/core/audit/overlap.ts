export interface SimilarPair {
  /** Places in the list of texts, the lower first. */
  first: number;
  second: number;
  /** The share of the two texts' phrases that both have (Dice's coefficient). */
  overlap: number;
}

/** Texts that overlap by a fifth all but surely share one of their this many smallest phrase hashes. */
const SKETCH_SIZE = 48;
/** Boilerplate puts a phrase in every text. Pairing each with a few others keeps the work linear. */
const NEIGHBOURS_PER_PHRASE = 6;
const CANDIDATES_PER_TEXT = 6;

const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x01000193) ^ (hash >>> 15);

/** A Chinese, Japanese or Korean character counts as a word. Hashing by hand avoids a string for each word. */
function wordHashes(text: string): number[] {
  const lower = text.toLowerCase();
  const words: number[] = [];
  let word = 0;
  for (let index = 0; index <= lower.length; index++) {
    const code = lower.charCodeAt(index);
    if ((code >= 97 && code <= 122) || (code >= 48 && code <= 57) || (code >= 0xc0 && code < 0x2000)) {
      word = mix(word || 1, code);
      continue;
    }
    if (word !== 0) words.push(word);
    word = 0;
    if (code >= 0x3040 && code < 0xd800) words.push(mix(1, code));
  }
  return words;
}

/** Sorted, each once. */
function phraseHashes(text: string, phraseWords: number): Int32Array {
  const words = wordHashes(text);
  const width = Math.min(phraseWords, words.length);
  const phrases = new Int32Array(words.length && words.length - width + 1);
  for (let start = 0; start < phrases.length; start++) {
    let hash = 1;
    for (let offset = 0; offset < width; offset++) hash = mix(hash, words[start + offset]!);
    phrases[start] = hash;
  }
  phrases.sort();
  let kept = 0;
  for (const hash of phrases) if (kept === 0 || hash !== phrases[kept - 1]) phrases[kept++] = hash;
  return phrases.subarray(0, kept);
}

function overlapOf(first: Int32Array, second: Int32Array): number {
  let [left, right, shared] = [0, 0, 0];
  while (left < first.length && right < second.length) {
    const difference = first[left]! - second[right]!;
    if (difference === 0) shared++;
    if (difference <= 0) left++;
    if (difference >= 0) right++;
  }
  return (2 * shared) / (first.length + second.length);
}

/**
 * Pairs of texts that share at least `least` of their phrases, the most alike first, in about linear time.
 * Of many texts that are all alike, each is paired with a few.
 */
export function similarPairs(texts: readonly string[], least: number, phraseWords = 3): SimilarPair[] {
  const phrases = texts.map((text) => phraseHashes(text, phraseWords));
  const holders = new Map<number, number[]>();
  return phrases
    .flatMap((own, second) => {
      const earlier: number[] = [];
      for (const hash of own.subarray(0, SKETCH_SIZE)) {
        const others = holders.get(hash);
        if (!others) holders.set(hash, [second]);
        else earlier.push(...others.slice(-NEIGHBOURS_PER_PHRASE));
        others?.push(second);
      }
      return [...Map.groupBy(earlier, (first) => first)]
        .sort(([, left], [, right]) => right.length - left.length)
        .slice(0, CANDIDATES_PER_TEXT)
        .map(([first]) => ({ first, second, overlap: overlapOf(phrases[first]!, own) }));
    })
    .filter(({ overlap }) => overlap >= least)
    .sort((left, right) => right.overlap - left.overlap);
}
