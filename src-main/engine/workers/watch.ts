const [CANCELLED, BYTES] = [0, 1];

/** Shared between threads, since a worker that is busy takes no messages. */
export class Watch {
  readonly memory: SharedArrayBuffer;
  private readonly cells: BigInt64Array;

  constructor(memory = new SharedArrayBuffer(2 * BigInt64Array.BYTES_PER_ELEMENT)) {
    this.memory = memory;
    this.cells = new BigInt64Array(memory);
  }

  get isCancelled(): boolean {
    return Atomics.load(this.cells, CANCELLED) !== 0n;
  }

  get bytes(): number {
    return Number(Atomics.load(this.cells, BYTES));
  }

  cancel(): void {
    Atomics.store(this.cells, CANCELLED, 1n);
  }

  addBytes(count: number): void {
    Atomics.add(this.cells, BYTES, BigInt(count));
  }
}
