import type { Command } from '../state/commands';
import { searchTraces } from '../state/view';
import { t } from '../ui/i18n';

export function useFeatureCommands(): Command[] {
  const group = t('Traces');
  return [
    {
      id: 'traces.search',
      group,
      title: t('Search runs and traffic'),
      keys: 'mod+shift+f',
      inFields: true,
      run: () => searchTraces(),
    },
    { id: 'traces.failures', group, title: t('List the failed runs'), run: () => searchTraces({ outcome: 'fail' }) },
  ];
}
