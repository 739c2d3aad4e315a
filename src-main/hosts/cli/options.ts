import { InvalidArgumentError } from 'commander';

export function wholeNumber(most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

export function dollarAmount(text: string): number {
  const amount = Number(text.replace(/^\$/, '') || NaN);
  if (amount >= 0 && Number.isFinite(amount)) return amount;
  throw new InvalidArgumentError('Give an amount in dollars, such as 2.50.');
}
