import { useEffect, useMemo, useState } from 'react';
import type { Suggestion } from '../../src-main/api/contract';
import { useQuery } from '../state/use-query';
import { useWorkspace } from '../state/workspace';

const MOST = 3;
/** The audit shares the engine with the first drawing of the graph, which comes first. */
const WAIT_MS = 400;

/** The head of the queue, for the newest variant. It rests during a run, which would have it worked out each second. */
export function useTopSuggestions(): Suggestion[] {
  const [hasWaited, setHasWaited] = useState(false);
  const isRunning = useWorkspace(({ progress }) => progress !== null);
  const newest = useWorkspace(({ project }) => project?.steps.at(-1)?.id);
  useEffect(() => {
    const timer = setTimeout(() => setHasWaited(true), WAIT_MS);
    return () => clearTimeout(timer);
  }, []);
  const { data } = useQuery('getAudit', hasWaited && !isRunning ? [] : null);
  return useMemo(() => (data && data.variant === newest ? data.suggestions.slice(0, MOST) : []), [data, newest]);
}
