const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const GRACE_MS = 5000;

/**
 * Lets the system end the process. `atomically` listens for these signals once it is imported, and a listener cannot
 * run while the process is busy. What we store survives a kill.
 */
export function endOnSignal(): void {
  for (const signal of [...STOP_SIGNALS, 'SIGHUP']) process.removeAllListeners(signal);
}

/** The first signal cancels the work. A second one ends the process, as does a cancel that takes too long. */
export function cancelOnSignal(cancel: () => unknown): void {
  endOnSignal();
  for (const signal of STOP_SIGNALS)
    process.on(signal, () => {
      endOnSignal();
      setTimeout(() => process.kill(process.pid, signal), GRACE_MS).unref();
      cancel();
    });
}
