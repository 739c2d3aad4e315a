import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';

const UNLIMITED = 4096;
const LIMITS = ['requests', 'tokens', 'input-tokens', 'output-tokens'];
const LONGEST_PAUSE_MS = 60_000;

/** Fits the calls in flight to the endpoint's rate limits: halved at a refusal, and widened again call by call. */
export class Throttle {
  private readonly slots = pLimit(UNLIMITED);
  private width = UNLIMITED;
  private resumeAt = 0;

  run<Result>(call: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    return this.slots(async () => {
      while (Date.now() < this.resumeAt) await sleep(this.resumeAt - Date.now(), undefined, { signal });
      signal.throwIfAborted();
      return call();
    });
  }

  refused(waitMs: number): void {
    // Calls that were sent together are refused together, and count as one refusal.
    if (Date.now() >= this.resumeAt) this.resize(Math.min(this.width, this.slots.activeCount) / 2);
    this.resumeAt = Math.max(this.resumeAt, Date.now() + waitMs);
  }

  accepted(headers: Headers): void {
    const remaining = (limit: string): number =>
      Number(headers.get(`anthropic-ratelimit-${limit}-remaining`) ?? Infinity);
    this.resize(Math.min(this.width + 1 / Math.sqrt(this.width), remaining('requests')));
    for (const limit of LIMITS.filter((name) => remaining(name) === 0)) {
      const reset = Date.parse(headers.get(`anthropic-ratelimit-${limit}-reset`) ?? '') || 0;
      this.resumeAt = Math.max(this.resumeAt, Math.min(reset, Date.now() + LONGEST_PAUSE_MS));
    }
  }

  private resize(width: number): void {
    this.width = Math.min(UNLIMITED, Math.max(1, width || 1));
    if (Math.floor(this.width) !== this.slots.concurrency) this.slots.concurrency = Math.floor(this.width);
  }
}
