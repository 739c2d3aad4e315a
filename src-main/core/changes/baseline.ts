/** The id of the variant with no changes. */
export const BASELINE = 'baseline';
