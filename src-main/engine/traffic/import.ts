import { availableParallelism } from 'node:os';
import type { ImportOutcome, ImportProgress } from '../../api/contract';
import { sum } from '../../core/collections';
import { LoopfoldError } from '../../core/problem';
import type { Usage } from '../../core/trace/events';
import { largestUsage, totalUsage } from '../../core/traffic/recording';
import type { StoreFile } from '../store/store-file';
import { type RunJob, withWorker } from '../workers/store-worker';
import { Watch } from '../workers/watch';
import { MEBIBYTE } from '../workspace/read-text';
import type { SourceOutcome } from './import-source';
import { placesOf } from './places';
import { findSources, importedFiles, type Source } from './sources';

/** More would wait on the store's one writer, and each has a heap of its own. */
const MOST_WORKERS = 3;
/** Below this, everything is stored about as soon as it could be counted, and by one thread. */
const LARGE_IMPORT = 16 * MEBIBYTE;
const PROGRESS_EVERY_MS = 100;
const NOT_TRAFFIC = 'It holds no Claude Code transcript, stream-json, kit trace or OTLP spans.';

export interface ImportRequest {
  paths: string[];
  /** The paths are those of an offer, and were not chosen by the user. */
  isOffer?: boolean;
  /** Left out of what is stored. */
  apiKey: string | null;
  signals: AbortSignal[];
  onProgress: (progress: ImportProgress) => void;
}

function bytesOf(sources: Source[]): number {
  return sum(sources.flat().map(({ size }) => size));
}

async function readSources(
  store: StoreFile,
  sources: Source[],
  request: ImportRequest,
  watch: Watch,
): Promise<SourceOutcome[]> {
  const bytes = bytesOf(sources);
  const isLarge = bytes >= LARGE_IMPORT;
  const [toCount, toStore] = [isLarge ? [...sources] : [], sources.toReversed()];
  const outcomes: SourceOutcome[] = [];
  const job = { apiKey: request.apiKey, places: request.isOffer ? placesOf(store.dir) : [] };
  let [uncounted, tokens]: [number, Usage | null] = [sources.length, null];
  let usages: Map<string, Usage> | null = new Map();
  const report = (): void => request.onProgress({ bytes, bytesDone: Math.min(bytes, watch.bytes), tokens });

  async function work(run: RunJob): Promise<void> {
    for (let source; usages && !watch.isCancelled && (source = toCount.pop());) {
      const counted = await run('countSource', { ...job, source });
      if (!counted || watch.isCancelled) usages = null;
      for (const [id, usage] of counted ?? []) usages?.set(id, largestUsage(usages.get(id) ?? null, usage) ?? usage);
      if (--uncounted > 0 || !usages) continue;
      [tokens, usages] = [totalUsage(usages.values()), null];
      report();
    }
    for (let source; !watch.isCancelled && (source = toStore.pop());)
      outcomes.push(await run('importSource', { ...job, source }));
  }

  const failures: unknown[] = [];
  const threads = Math.min(sources.length, isLarge ? Math.min(MOST_WORKERS, availableParallelism()) : 1);
  const timer = setInterval(report, PROGRESS_EVERY_MS);
  await Promise.all(
    Array.from({ length: threads }, () =>
      withWorker(store.dir, work, watch).catch((error: unknown) => {
        failures.push(error);
        watch.cancel();
      }),
    ),
  );
  clearInterval(timer);
  if (failures.length > 0) throw failures[0];
  return outcomes;
}

/** Adds what is new in these files and folders to the store. Reading and writing happen in other threads. */
export async function importTraffic(store: StoreFile, request: ImportRequest): Promise<ImportOutcome> {
  const watch = new Watch();
  const cancel = (): void => watch.cancel();
  for (const signal of request.signals) signal.addEventListener('abort', cancel);
  if (request.signals.some(({ aborted }) => aborted)) cancel();
  try {
    const isImported = importedFiles(store, request.isOffer ?? false);
    const { sources, named } = await findSources(request.paths);
    const changed = sources.filter((source) => !source.every(isImported));
    const outcomes = await readSources(store, changed, request, watch);
    const added = new Set(outcomes.flatMap((outcome) => outcome.added));
    const files = {
      read: sum(outcomes.map(({ read }) => read)),
      unchanged: sources.flat().length - changed.flat().length,
    };
    // A folder may hold any amount of other JSON, and a session keeps notes beside its subagents. That is not worth a word.
    const foreign = outcomes
      .flatMap((outcome) => outcome.foreign)
      .filter(({ file }) => named.has(file) || !/\.json$|[/\\]subagents[/\\]/i.test(file));
    const skippedFiles = [
      ...outcomes.flatMap((outcome) => outcome.skippedFiles),
      ...foreign.map(({ file, badLine }) => ({
        file,
        cause: badLine ? `What starts at line ${badLine} is not valid JSON.` : NOT_TRAFFIC,
      })),
    ];
    if (files.read + files.unchanged === 0 && !watch.isCancelled) {
      throw new LoopfoldError({
        code: 'no-traffic',
        message: `No traffic was found. ${skippedFiles[0]?.cause ?? (named.size > sources.length ? 'The file is empty.' : NOT_TRAFFIC)}`,
        file: skippedFiles[0]?.file ?? request.paths[0],
        nextStep:
          'Give files with one JSON object on each line, or a folder of them, such as one in ~/.claude/projects.',
      });
    }
    return {
      // One that was added can have been joined to another since.
      added: watch.isCancelled
        ? added.size
        : store.count('conversations WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify([...added])),
      updated: new Set(outcomes.flatMap(({ updated }) => updated).filter((id) => !added.has(id))).size,
      leftOut: sum(outcomes.map(({ leftOut }) => leftOut)),
      files,
      skippedRows: outcomes.flatMap(({ skippedRows }) => skippedRows),
      skippedFiles,
      isCancelled: watch.isCancelled,
    };
  } finally {
    for (const signal of request.signals) signal.removeEventListener('abort', cancel);
  }
}
