/** The clock stands still, so that the same call always gets the same answer. */
export const TODAY = '2027-03-12';

export const DAY_MS = 86_400_000;

export function daysSince(date: string): number {
  return (Date.parse(TODAY) - Date.parse(date)) / DAY_MS;
}
