import type { Viewport } from '@xyflow/react';
import { centreOf, type Box, type Size } from './geometry';

export const ZOOM = { least: 0.05, most: 1.5, readable: 0.7, full: 0.55, brief: 0.25 };
const MARGIN = 16;
/** The height of the main loop and two rows of cards. */
const FIRST_ROWS = 750;

export function fitAll(bounds: Box, pane: Size): Viewport {
  const toFit = Math.min((pane.width - 2 * MARGIN) / bounds.width, (pane.height - 2 * MARGIN) / bounds.height);
  const zoom = Math.max(ZOOM.least, Math.min(1, toFit));
  const y = Math.max(MARGIN, (pane.height - bounds.height * zoom) / 3) - bounds.y * zoom;
  return { zoom, x: pane.width / 2 - centreOf(bounds).x * zoom, y };
}

/** The whole graph where it can be read so, and otherwise the main loop with what lies under it. */
export function firstView(bounds: Box, pane: Size): Viewport {
  const whole = fitAll(bounds, pane);
  if (whole.zoom >= ZOOM.full + 0.05) return whole;
  const toFitWidth = (pane.width - 2 * MARGIN) / bounds.width;
  if (toFitWidth < ZOOM.full) return { zoom: ZOOM.readable, x: pane.width / 2, y: MARGIN };
  const zoom = Math.min(
    ZOOM.readable + 0.05,
    toFitWidth,
    Math.max(ZOOM.full + 0.05, (pane.height - 2 * MARGIN) / FIRST_ROWS),
  );
  return { zoom, x: pane.width / 2 - centreOf(bounds).x * zoom, y: MARGIN };
}

export function centredOn(box: Box, pane: Size, zoom: number): Viewport {
  return { zoom, x: pane.width / 2 - centreOf(box).x * zoom, y: pane.height / 2 - centreOf(box).y * zoom };
}

/** Pans no further than it must. Of a box too large for the pane, the top left corner is shown. */
export function including(box: Box, pane: Size, { x, y, zoom }: Viewport): Viewport {
  const within = (offset: number, start: number, length: number, room: number): number =>
    Math.max(MARGIN - start * zoom, Math.min(offset, room - MARGIN - (start + length) * zoom));
  return { zoom, x: within(x, box.x, box.width, pane.width), y: within(y, box.y, box.height, pane.height) };
}
