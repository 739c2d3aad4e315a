import { ChevronDown, Search, Settings } from 'lucide-react';
import { VisuallyHidden } from 'radix-ui';
import type { ReactNode } from 'react';
import { RunButton } from '../run/run-button';
import { useQuery } from '../state/use-query';
import { openDialog, showScreen, useView } from '../state/view';
import { chooseFolder, closeProject, openFolder, openSample, useProject } from '../state/workspace';
import { Button, IconButton, Segments } from '../ui/controls';
import { t } from '../ui/i18n';
import { Keys } from '../ui/keys';
import { Logo } from '../ui/logo';
import { Menu } from '../ui/menu';
import { SCREEN_TABS } from './screens';

function ProjectMenu(): ReactNode {
  const project = useProject();
  const recent = useQuery('getSettings', []).data?.recent ?? [];
  return (
    <Menu
      items={[
        { label: t('Open a folder…'), keys: 'mod+o', onSelect: chooseFolder },
        ...recent.filter((dir) => dir !== project.dir).map((dir) => ({ label: dir, onSelect: () => openFolder(dir) })),
        'separator',
        { label: t('Servers and trust…'), onSelect: () => openDialog({ kind: 'servers' }) },
        project.isSample && { label: t('Show the tour'), onSelect: () => useView.setState({ showsTour: true }) },
        project.isSample && { label: t('Discard my changes to the sample'), onSelect: () => openSample(true) },
        { label: t('Keyboard shortcuts'), keys: '?', onSelect: () => openDialog({ kind: 'shortcuts' }) },
        'separator',
        { label: t('Close project'), onSelect: closeProject },
      ]}
    >
      <button type="button" className="row">
        <VisuallyHidden.Root>{t('Project menu')}</VisuallyHidden.Root>
        <b className="clip" title={project.name}>
          {project.name}
        </b>
        <ChevronDown />
      </button>
    </Menu>
  );
}

export function TopBar(): ReactNode {
  const screen = useView((view) => view.screen);
  return (
    <header className="top-bar">
      <div className="row top-bar-name">
        <Logo size={22} />
        <strong className="wide-only">Loopfold</strong>
        <span className="muted wide-only">/</span>
        <ProjectMenu />
      </div>
      <Segments look="tabs" label={t('Screens')} options={SCREEN_TABS} value={screen} onChange={showScreen} />
      <Button
        className="push top-bar-search"
        icon={Search}
        title={t('Command palette')}
        onClick={() => openDialog({ kind: 'palette' })}
      >
        <VisuallyHidden.Root>{t('Command palette')}</VisuallyHidden.Root>
        <Keys keys="mod+k" />
      </Button>
      <RunButton />
      <IconButton icon={Settings} label={t('Settings')} onClick={() => openDialog({ kind: 'settings' })} />
    </header>
  );
}
