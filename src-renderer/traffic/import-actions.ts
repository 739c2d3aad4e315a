import { notifyIfAway } from '../shell/notifications';
import { api } from '../state/api';
import { problemOf } from '../state/problem';
import { useWorkspace } from '../state/workspace';
import { t } from '../ui/i18n';
import { showConversation, useTraffic } from './traffic-view';
import { describeOutcome } from './wording';

export async function importPaths(paths: string[], isOffer = false): Promise<void> {
  const dir = useWorkspace.getState().project?.dir;
  useTraffic.setState({ outcome: null, problem: null });
  showConversation(null);
  const ending = await api.importTraffic(paths, { isOffer }).then(
    (outcome) => ({ outcome }),
    (error: unknown) => ({ problem: problemOf(error) }),
  );
  if (useWorkspace.getState().project?.dir !== dir) return;
  useTraffic.setState(ending);
  notifyIfAway(
    t('The import has ended'),
    'outcome' in ending ? describeOutcome(ending.outcome) : ending.problem.message,
  );
}

export async function importFile(): Promise<void> {
  const path = await api.pickFile(t('Import a transcript, stream-json, traces.jsonl or OTLP JSON'));
  if (path) await importPaths([path]);
}

export async function importFolder(): Promise<void> {
  const path = await api.pickFolder(t('Import a folder of traffic'));
  if (path) await importPaths([path]);
}

export function useIsImporting(): boolean {
  return useWorkspace(({ activities }) => Boolean(activities.import));
}
