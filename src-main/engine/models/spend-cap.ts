import { EventEmitter, once } from 'node:events';
import { costOf, priceOf, promptTokens } from '../../core/loop/pricing';
import type { Usage } from '../../core/trace/events';

export class CapReached extends Error {}

interface Amount {
  usd: number;
  tokens: number;
}

export interface Reservation {
  /** Less than was asked for where only that much can be paid for. */
  maxTokens: number;
  /** Null means that the call was made but its usage is unknown, so the whole reservation is charged. */
  settle: (usage: Usage | null) => void;
}

/** What the API adds to a request that has tools. */
const HIDDEN_PROMPT_TOKENS = 700;
const SMALLEST_USEFUL_REPLY = 512;

export const NO_USAGE: Usage = { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 };

function amountOf(model: string, usage: Usage): Amount {
  return { usd: costOf(model, usage) ?? 0, tokens: promptTokens(usage) + usage.output };
}

/** A hard limit on spend. Each call reserves its worst case first, so calls in flight count. */
export class SpendCap {
  private readonly limit: Amount;
  private readonly spent: Amount = { usd: 0, tokens: 0 };
  private readonly held: Amount = { usd: 0, tokens: 0 };
  /** By how much a call has ever exceeded its worst case, as it can on an endpoint that adds its own prompt. */
  private readonly overrun: Amount = { usd: 0, tokens: 0 };
  private inFlight = 0;
  private hasSettled = false;
  private isKnown = true;
  private readonly releases = new EventEmitter().setMaxListeners(0);

  constructor(maxCostUsd: number, maxTokens: number) {
    this.limit = { usd: maxCostUsd, tokens: maxTokens };
  }

  /** Null once a call had no price or no usage. */
  get spentUsd(): number | null {
    return this.isKnown ? this.spent.usd : null;
  }

  /** A token is at least a byte, so `promptBytes` bounds the prompt. Waits while calls in flight hold the room. */
  async reserve(model: string, promptBytes: number, wanted: number): Promise<Reservation> {
    const worstCase = (output: number): Amount =>
      amountOf(model, { ...NO_USAGE, cacheWrite: promptBytes + HIDDEN_PROMPT_TOKENS, output });
    const padded = ({ usd, tokens }: Amount): Amount => ({
      usd: usd + this.overrun.usd,
      tokens: tokens + this.overrun.tokens,
    });
    const fits = (amount: Amount): boolean =>
      (['usd', 'tokens'] as const).every(
        (unit) => this.spent[unit] + this.held[unit] + padded(amount)[unit] <= this.limit[unit],
      );

    // Until one call has shown what this endpoint charges, no more than a quarter of the cap is put at risk.
    const isCautious = (): boolean => !this.hasSettled && this.held.usd > this.limit.usd / 4;
    while (this.inFlight > 0 && (!fits(worstCase(wanted)) || isCautious())) await once(this.releases, 'release');
    let maxTokens = wanted;
    while (!fits(worstCase(maxTokens))) {
      maxTokens = Math.floor(maxTokens / 2);
      if (maxTokens < SMALLEST_USEFUL_REPLY) throw new CapReached();
    }

    const bound = worstCase(maxTokens);
    const reserved = padded(bound);
    this.inFlight++;
    for (const unit of ['usd', 'tokens'] as const) this.held[unit] += reserved[unit];
    const settle = (usage: Usage | null): void => {
      const used = usage ? amountOf(model, usage) : bound;
      for (const unit of ['usd', 'tokens'] as const) {
        this.held[unit] -= reserved[unit];
        this.spent[unit] += used[unit];
        this.overrun[unit] = Math.max(this.overrun[unit], used[unit] - bound[unit]);
      }
      if (used.tokens > 0) this.hasSettled = true;
      if (used.tokens > 0 && (!usage || !priceOf(model))) this.isKnown = false;
      this.inFlight--;
      this.releases.emit('release');
    };
    return { maxTokens, settle };
  }
}
