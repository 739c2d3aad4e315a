import { useCommands, type Command } from '../state/commands';
import { useQuery } from '../state/use-query';
import { openDialog } from '../state/view';
import { chooseFolder, openFolder, openSample } from '../state/workspace';
import { t } from '../ui/i18n';

/** The commands that need no open project. */
export function useWindowCommands(): void {
  const recent = useQuery('getSettings', []).data?.recent ?? [];
  const group = t('Window');
  useCommands([
    {
      id: 'window.palette',
      group,
      title: t('Command palette'),
      keys: 'mod+k',
      only: 'keys',
      inFields: true,
      run: () => openDialog({ kind: 'palette' }),
    },
    {
      id: 'window.shortcuts',
      group,
      title: t('Keyboard shortcuts'),
      keys: ['?', 'mod+/'],
      run: () => openDialog({ kind: 'shortcuts' }),
    },
    { id: 'window.open', group, title: t('Open a folder…'), keys: 'mod+o', inFields: true, run: chooseFolder },
    { id: 'window.sample', group, title: t('Try the sample'), run: () => openSample() },
    {
      id: 'window.settings',
      group,
      title: t('Settings'),
      keys: 'mod+,',
      inFields: true,
      run: () => openDialog({ kind: 'settings' }),
    },
    ...recent.map((dir): Command => ({
      id: `window.recent.${dir}`,
      group,
      title: t('Open {{dir}}', { dir }),
      only: 'search',
      run: () => openFolder(dir),
    })),
  ]);
}
