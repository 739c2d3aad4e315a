/** Folds the endings that `termsOf` leaves, so that "reply", "replies" and "replying" are one word. */
export function stemsOf(terms: Iterable<string>): Set<string> {
  return new Set([...terms].map((term) => term.replace(/(?<=...)(ying|ied|ing|ed|ie|e|y)$/, '')));
}
