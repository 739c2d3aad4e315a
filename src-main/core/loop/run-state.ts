import type { Task } from '../evals/task';
import type { Project } from '../project/types';
import type { ToolEvent } from '../trace/events';
import type { ContextLookup } from './contexts';
import type { LoopHost } from './host';
import type { Knowledge } from './knowledge';
import type { Player } from './played-user';
import { Recorder, type Recording } from './recorder';
import type { LoopSettings } from './settings';
import type { User } from './user';
import type { World } from './world-tools';

/** The circumstances of a conversation. */
export type Scene = Partial<Pick<Task, 'customer' | 'time' | 'notes'>>;

export interface RunSetup extends Pick<Recording, 'observe'> {
  project: Project;
  contexts: ContextLookup;
  settings: LoopSettings;
  knowledge: Knowledge | null;
  host: LoopHost;
  world: World;
  model: string;
  scene: Scene;
  user: User;
  player?: Player;
  /** A person may go on for any number of turns, so each has the whole budget. */
  renewsBudgets?: boolean;
  /** Told the whole text so far of a model event that is still open. */
  onText?: (eventId: number, text: string) => void;
}

/** What a run's contexts share. */
export class RunState extends Recorder {
  readonly setup: RunSetup;
  readonly notes: Map<string, string>;
  readonly succeeded: ToolEvent[] = [];
  /** The user has left a question open. */
  isOver = false;

  constructor(setup: RunSetup) {
    super({ budgets: setup.settings.budgets, observe: setup.observe }, () => setup.host.now());
    this.setup = setup;
    this.notes = new Map(Object.entries(setup.scene.notes ?? {}));
  }
}
