import type { ModelLimits, Price } from '../core/loop/pricing';

export type { Price };

export const RUNNERS = ['built-in', 'claude-code', 'command'] as const;
export type RunnerName = (typeof RUNNERS)[number];

export interface ModelView extends ModelLimits {
  id: string;
  /** Whether the endpoint lists it. Null where it has no list. */
  isOffered: boolean | null;
  /** Null for a model in good standing, or one that the endpoint does not describe. */
  lifecycle: 'deprecated' | 'retired' | null;
  price: Price | null;
  /** The price is the user's own, and not the list price. */
  isOwnPrice: boolean;
}

export interface ModelsView {
  models: ModelView[];
  /** Why there is no list from the endpoint, and only the price table's models are shown. */
  note: string | null;
}

export interface RunnerView {
  name: RunnerName;
  isChosen: boolean;
  /** Why it cannot run this project here, with the next step. */
  obstacle: string | null;
}

export interface ModelApi {
  /** Asks the endpoint, which costs nothing. It needs no open project. */
  listModels(): Promise<ModelsView>;
  /** Holds for runs from now on. Null goes back to the list price, or to none. */
  setPrice(model: string, price: Price | null): Promise<void>;
  listRunners(): Promise<RunnerView[]>;
  /** The runner whose runs this project makes and shows, unless a command names another. */
  chooseRunner(name: RunnerName): Promise<void>;
}
