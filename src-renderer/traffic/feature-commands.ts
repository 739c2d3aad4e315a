import type { Command } from '../state/commands';
import { t } from '../ui/i18n';
import { importFile, importFolder, useIsImporting } from './import-actions';
import { showTrafficDialog } from './traffic-view';

export function useFeatureCommands(): Command[] {
  const [group, disabled] = [t('Traffic'), useIsImporting()];
  return [
    { id: 'traffic.import-file', title: t('Import a file of traffic…'), group, disabled, run: importFile },
    { id: 'traffic.import-folder', title: t('Import a folder of traffic…'), group, disabled, run: importFolder },
    { id: 'traffic.cover', title: t('Cover my traffic…'), group, run: () => showTrafficDialog('cover') },
    {
      id: 'project.prune',
      title: t('Prune old runs and traffic…'),
      group,
      disabled,
      run: () => showTrafficDialog('prune'),
    },
  ];
}
