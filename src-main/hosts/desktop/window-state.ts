import { join } from 'node:path';
import { app, screen, type BrowserWindow } from 'electron';
import { z } from 'zod';
import { readStored, writePrivate } from '../../engine/stored-json';

const stateSchema = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }),
  isMaximised: z.boolean(),
});

type WindowState = z.output<typeof stateSchema>;

function stateFile(): string {
  return join(app.getPath('userData'), 'window.json');
}

/** A missing or damaged file costs the window its place, and nothing more. */
function readState(): WindowState | undefined {
  try {
    return readStored(stateFile(), stateSchema);
  } catch {
    return undefined;
  }
}

/** The display that the window was on may have gone, or shrunk. */
function onScreen(bounds: WindowState['bounds']): WindowState['bounds'] {
  const area = screen.getDisplayMatching(bounds).workArea;
  const width = Math.min(bounds.width, area.width);
  const height = Math.min(bounds.height, area.height);
  return {
    width,
    height,
    x: Math.max(area.x, Math.min(bounds.x, area.x + area.width - width)),
    y: Math.max(area.y, Math.min(bounds.y, area.y + area.height - height)),
  };
}

/** Puts the window where it last was, and notes where it is when it closes. */
export function rememberPlace(window: BrowserWindow): void {
  const state = readState();
  if (state) window.setBounds(onScreen(state.bounds));
  if (state?.isMaximised) window.maximize();
  window.on('close', () => {
    window.webContents.session.flushStorageData();
    try {
      writePrivate(stateFile(), { bounds: window.getNormalBounds(), isMaximised: window.isMaximized() });
    } catch (error) {
      // A full disk must not keep the window open.
      console.error(error);
    }
  });
}
