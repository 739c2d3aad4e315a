import type { Point } from './geometry';

const THRESHOLD = 4;

interface Track {
  move: (pointer: Point) => void;
  /** Null when Esc or the system cancelled it. */
  end: (pointer: Point | null) => void;
}

/**
 * Follows a press from the window, since the element under it may scroll out of the page meanwhile.
 * A press that hardly moves stays a click, and calls nothing.
 */
export function trackPointer(start: Point, { move, end }: Track): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let state: 'pressed' | 'moving' | 'ended' = 'pressed';

  function finish(pointer: Point | null): void {
    if (state === 'moving') end(pointer);
    state = 'ended';
  }

  function follow({ x, y }: PointerEvent): void {
    if (state === 'pressed' && Math.hypot(x - start.x, y - start.y) > THRESHOLD) state = 'moving';
    if (state === 'moving') move({ x, y });
  }

  function release({ type, x, y }: PointerEvent): void {
    if (state !== 'pressed') window.addEventListener('click', (event) => event.stopPropagation(), options);
    finish(type === 'pointerup' ? { x, y } : null);
    // The click that a release brings comes in the same task.
    setTimeout(() => listening.abort());
  }

  function cancelOnEscape(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || state !== 'moving') return;
    event.preventDefault();
    finish(null);
  }

  window.addEventListener('pointermove', follow, options);
  window.addEventListener('pointerup', release, options);
  window.addEventListener('pointercancel', release, options);
  window.addEventListener('pointerdown', () => listening.abort(), options);
  window.addEventListener('keydown', cancelOnEscape, options);
}
