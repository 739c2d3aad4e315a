import type { Activity, Api, Problem, RunProgress } from './contract';

/** What the window was started on. */
export type Launch = { kind: 'welcome' } | { kind: 'sample' } | { kind: 'folder'; dir: string };

/** What only a desktop can do. A picker gives null when it is cancelled. */
export interface DesktopApi {
  getLaunch(): Promise<Launch>;
  pickFolder(title: string): Promise<string | null>;
  pickFile(title: string): Promise<string | null>;
  pickSavePath(suggested: string): Promise<string | null>;
  showInFolder(path: string): Promise<void>;
}

export type WindowApi = Api & DesktopApi;

/** An error loses its fields between processes, so a failure travels as data. */
export type Reply = { ok: true; value: unknown } | { ok: false; problem: Problem };

export type HostEvent =
  | { kind: 'changed' }
  | { kind: 'progress'; progress: RunProgress | null }
  | ({ kind: 'activity' } & Activity);

/** All that the page can reach outside itself. */
export interface Bridge {
  call(method: string, args: unknown[]): Promise<Reply>;
  listen(listener: (event: HostEvent) => void): void;
}

export const BRIDGE_NAME = 'loopfold';
export const CALL_CHANNEL = 'loopfold:call';
export const EVENT_CHANNEL = 'loopfold:event';
