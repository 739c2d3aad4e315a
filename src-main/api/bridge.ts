import type { Activity, Api, Problem, RunProgress } from './contract';

/** What the window was started on. */
export type Launch = { kind: 'welcome' } | { kind: 'sample' } | { kind: 'folder'; dir: string };

/** Items that the system carries out itself. */
export const MENU_ROLES = [
  'undo',
  'redo',
  'cut',
  'copy',
  'paste',
  'selectAll',
  'resetZoom',
  'zoomIn',
  'zoomOut',
  'togglefullscreen',
  'minimize',
  'close',
  'quit',
] as const;

export type NativeMenuItem =
  | 'separator'
  | { label: string; role: (typeof MENU_ROLES)[number] }
  | { label: string; command: string; keys?: string; enabled: boolean };

export interface NativeMenu {
  label: string;
  items: NativeMenuItem[];
}

/** What a desktop does natively, and a browser tab has stand-ins for. A picker gives null when it is cancelled. */
export interface DesktopApi {
  getLaunch(): Promise<Launch>;
  pickFolder(title: string): Promise<string | null>;
  pickFile(title: string): Promise<string | null>;
  pickSavePath(suggested: string): Promise<string | null>;
  /** Saves text under a name that the user chooses. False when they cancel. */
  saveText(suggestedName: string, text: string): Promise<boolean>;
  showInFolder(path: string): Promise<void>;
  copyText(text: string): Promise<void>;
  notify(title: string, body: string): Promise<void>;
  /** The page words the menus, since it holds the commands and the translations. */
  setMenus(menus: NativeMenu[]): Promise<void>;
}

export type WindowApi = Api & DesktopApi;

export interface FolderListing {
  dir: string;
  /** Null at the root. */
  parent: string | null;
  separator: string;
  /** Folders first. */
  entries: { name: string; path: string; isFolder: boolean }[];
}

/** What the browser's pickers ask of the machine that serves it. */
export interface ServedApi {
  /** The folder that `serve` was started in, unless one is named. */
  listFolder(dir?: string): Promise<FolderListing>;
}

/** An error loses its fields between processes, so a failure travels as data. */
export type Reply = { ok: true; value: unknown } | { ok: false; problem: Problem };

export type HostEvent =
  | { kind: 'changed' }
  | { kind: 'progress'; progress: RunProgress | null }
  | ({ kind: 'activity' } & Activity)
  | { kind: 'command'; id: string };

/** All that the page can reach outside itself. */
export interface Bridge {
  /** Gives a `Reply` as JSON. A long trace crosses into the page several times faster as one text than as objects. */
  call(method: string, args: unknown[]): Promise<string>;
  listen(listener: (event: HostEvent) => void): void;
  /** Where a dropped file or folder lies. Empty in a browser, which does not tell. */
  pathOf(file: File): string;
}

export const BRIDGE_NAME = 'loopfold';
export const CALL_CHANNEL = 'loopfold:call';
export const EVENT_CHANNEL = 'loopfold:event';
export const CALL_PATH = '/call';
export const EVENT_PATH = '/events';
