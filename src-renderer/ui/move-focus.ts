import type { KeyboardEvent } from 'react';

const OFFSETS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** For a list whose rows are marked `data-row`: Up and Down go from row to row. */
export function moveFocusWithArrows(event: KeyboardEvent<HTMLElement>): void {
  const offset = OFFSETS[event.key];
  if (!offset) return;
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-row]')];
  const at = rows.indexOf(event.target as HTMLElement);
  if (at < 0) return;
  event.preventDefault();
  rows[at + offset]?.focus();
}
