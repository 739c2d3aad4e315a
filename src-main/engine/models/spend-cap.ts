import { dollars } from '../../api/format';
import { costOf, priceOf, type Prices, promptTokens } from '../../core/loop/pricing';
import { LoopfoldError } from '../../core/problem';
import { listNames, plural } from '../../core/text';
import type { Usage } from '../../core/trace/events';

export class CapReached extends Error {}

interface Amount {
  usd: number;
  tokens: number;
}

/** What the endpoint has said that a call used. */
export interface Bill {
  usage: Usage | null;
  hourCacheWrite?: number;
  /** The call ended early, so more may be billed than was seen. */
  isCut?: boolean;
}

export interface Reservation {
  /** Less than was asked for where only that much can be paid for. */
  maxTokens: number;
  /** What the bill leaves unknown is charged at its worst case. */
  settle: (bill: Bill) => void;
}

/** What a model's calls have shown. An endpoint may add a prompt of its own, count otherwise, or ignore `max_tokens`. */
interface Habits {
  /** Its last surprise is behind it, so that its calls may go side by side. */
  isLearnt: boolean;
  inFlight: number;
  promptFactor: number;
  extraPrompt: number;
  extraOutput: number;
}

/** What the API adds to a request that has tools. */
const HIDDEN_PROMPT_TOKENS = 700;
const SMALLEST_USEFUL_REPLY = 512;
const UNITS = ['usd', 'tokens'] as const;

export const NO_USAGE: Usage = { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 };

/** A hard limit on spend. Each call reserves its worst case first, so calls in flight count. */
export class SpendCap {
  readonly prices: Prices;
  private readonly limit: Amount;
  private readonly spent: Amount = { usd: 0, tokens: 0 };
  /** The most that calls with no whole bill can have cost beyond `spent`. */
  private readonly doubted: Amount = { usd: 0, tokens: 0 };
  private readonly held: Amount = { usd: 0, tokens: 0 };
  private readonly habits = new Map<string, Habits>();
  private readonly waiting: (() => void)[] = [];
  private inFlight = 0;
  private doubtedCalls = 0;
  private isKnown = true;

  constructor(maxCostUsd: number, maxTokens: number, prices: Prices) {
    this.limit = { usd: maxCostUsd, tokens: maxTokens };
    this.prices = prices;
  }

  /** Null once a call had no price or no usage. */
  get spentUsd(): number | null {
    return this.isKnown && (this.spent.usd > 0 || this.doubtedCalls === 0) ? this.spent.usd : null;
  }

  /** All that was charged to the cap, calls in doubt included. */
  get chargedTokens(): number {
    return this.spent.tokens + this.doubted.tokens;
  }

  /** What the user must know about the bill, beyond `spentUsd`. */
  get notices(): string[] {
    const { spent, doubted, limit } = this;
    const over =
      spent.usd > limit.usd
        ? `${dollars(spent.usd)} against ${dollars(limit.usd)}`
        : spent.tokens > limit.tokens && `${spent.tokens} tokens against ${limit.tokens}`;
    const most = doubted.usd > 0 ? dollars(doubted.usd) : plural(doubted.tokens, 'token');
    return [
      over &&
        `The cap was exceeded: ${over}. The endpoint reported far more usage than its requests and their limits allow for, so no more calls were made. Check how it counts before you run again.`,
      this.doubtedCalls > 0 &&
        `${plural(this.doubtedCalls, 'call')} ended without a full count of tokens. Up to ${most} more may be billed, and that was counted against the cap.`,
    ].filter((notice) => notice !== false);
  }

  /** A model with no price is held back only by a cap in tokens. */
  requirePrices(models: readonly string[]): void {
    const unpriced = models.filter((model) => !priceOf(model, this.prices));
    if (unpriced.length === 0 || this.limit.tokens !== Infinity) return;
    throw new LoopfoldError({
      code: 'no-price',
      message: `No price is known for ${listNames(unpriced)}, so a cap in dollars cannot hold.`,
      nextStep:
        'Set a cap in tokens with --max-tokens, or give the model a price in Settings or with `loopfold price`.',
    });
  }

  /** A token is at least a byte, so `promptBytes` bounds the prompt. Waits while calls in flight hold the room. */
  async reserve(model: string, promptBytes: number, wanted: number): Promise<Reservation> {
    const habits = this.habitsOf(model);
    const sent = promptBytes + HIDDEN_PROMPT_TOKENS;
    const worstCase = (output: number): Usage => ({
      ...NO_USAGE,
      cacheWrite: Math.ceil(Math.max(sent * habits.promptFactor, sent + habits.extraPrompt)),
      output: output + habits.extraOutput,
    });
    const fits = (output: number): boolean => {
      const amount = this.amountOf(model, worstCase(output));
      return UNITS.every(
        (unit) => this.spent[unit] + this.doubted[unit] + this.held[unit] + amount[unit] <= this.limit[unit],
      );
    };

    while ((!habits.isLearnt && habits.inFlight > 0) || (this.inFlight > 0 && !fits(wanted)))
      await new Promise<void>((wake) => this.waiting.push(wake));
    let maxTokens = wanted;
    while (!fits(maxTokens)) {
      maxTokens = Math.floor(maxTokens / 2);
      if (maxTokens < SMALLEST_USEFUL_REPLY) throw new CapReached();
    }

    const bound = worstCase(maxTokens);
    const reserved = this.amountOf(model, bound);
    this.inFlight++;
    habits.inFlight++;
    for (const unit of UNITS) this.held[unit] += reserved[unit];
    const settle = (bill: Bill): void => {
      for (const unit of UNITS) this.held[unit] -= reserved[unit];
      this.charge(model, bill, bound);
      const { usage, isCut } = bill;
      if (usage) {
        habits.promptFactor = Math.max(habits.promptFactor, promptTokens(usage) / sent);
        habits.extraPrompt = Math.max(habits.extraPrompt, promptTokens(usage) - sent);
        habits.extraOutput = Math.max(habits.extraOutput, usage.output - maxTokens);
      }
      const isSurprise = usage && (promptTokens(usage) > bound.cacheWrite || usage.output > bound.output);
      if (isSurprise) habits.isLearnt = false;
      else if (!isCut && usage !== NO_USAGE) habits.isLearnt = true;
      this.inFlight--;
      habits.inFlight--;
      for (const wake of this.waiting.splice(0)) wake();
    };
    return { maxTokens, settle };
  }

  private habitsOf(model: string): Habits {
    const habits = this.habits.get(model) ?? {
      isLearnt: false,
      inFlight: 0,
      promptFactor: 1,
      extraPrompt: 0,
      extraOutput: 0,
    };
    this.habits.set(model, habits);
    return habits;
  }

  private amountOf(model: string, usage: Usage, hourCacheWrite = 0): Amount {
    return {
      usd: costOf(model, usage, this.prices, hourCacheWrite) ?? 0,
      tokens: promptTokens(usage) + usage.output,
    };
  }

  private charge(model: string, { usage, hourCacheWrite, isCut }: Bill, bound: Usage): void {
    const seen = this.amountOf(model, usage ?? NO_USAGE, hourCacheWrite);
    for (const unit of UNITS) this.spent[unit] += seen[unit];
    if ((!usage && !isCut) || (seen.tokens > 0 && !priceOf(model, this.prices))) this.isKnown = false;
    if (usage && !isCut) return;
    const worst = usage ? { ...usage, output: Math.max(usage.output, bound.output) } : bound;
    const most = this.amountOf(model, worst, hourCacheWrite);
    for (const unit of UNITS) this.doubted[unit] += most[unit] - seen[unit];
    this.doubtedCalls++;
  }
}
