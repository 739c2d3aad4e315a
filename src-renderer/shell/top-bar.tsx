import { ChevronDown, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { RunButton } from '../run/run-button';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { attempt, openDialog, showScreen, useView, type Screen } from '../state/view';
import { chooseFolder, closeProject, openFolder, openSample, useProject } from '../state/workspace';
import { Button, IconButton, Segments } from '../ui/controls';
import { modelLabel } from '../ui/format';
import { Logo } from '../ui/logo';
import { Menu } from '../ui/menu';

const TABS: { value: Screen; label: string }[] = [
  { value: 'canvas', label: 'Canvas' },
  { value: 'evals', label: 'Evals' },
  { value: 'traces', label: 'Traces' },
  { value: 'tasks', label: 'Tasks' },
  { value: 'suggestions', label: 'Suggestions' },
  { value: 'traffic', label: 'Traffic' },
  { value: 'library', label: 'Library' },
  { value: 'playground', label: 'Playground' },
  { value: 'export', label: 'Export' },
];

export function TopBar(): ReactNode {
  const project = useProject();
  const screen = useView((view) => view.screen);
  const { recent = [], models = [] } = useQuery('getSettings', []).data ?? {};
  const showSettings = (): void => openDialog({ kind: 'settings' });

  const projectItems = [
    { label: 'Open a folder…', onSelect: chooseFolder },
    ...recent.filter((dir) => dir !== project.dir).map((dir) => ({ label: dir, onSelect: () => openFolder(dir) })),
    { label: 'MCP servers and trust…', onSelect: () => openDialog({ kind: 'servers' }) },
    project.isSample && { label: 'Show the tour', onSelect: () => useView.setState({ showsTour: true }) },
    project.isSample && { label: 'Discard my changes to the sample', onSelect: () => openSample(true) },
    { label: 'Close project', onSelect: closeProject },
  ];
  const modelItems = project.source.demo
    ? [{ label: 'Set a key to use a real model…', onSelect: showSettings }]
    : [null, ...models].map((model) => ({
        label: model ?? 'As the project says',
        onSelect: () => attempt(() => api.updateSettings({ model })),
      }));

  return (
    <header className="top-bar">
      <div className="row top-bar-name">
        <Logo size={22} />
        <strong className="wide-only">Loopfold</strong>
        <span className="muted wide-only">/</span>
        <Menu items={projectItems}>
          <button type="button" className="row" aria-label="Project menu">
            <b className="clip">{project.name}</b>
            <ChevronDown />
          </button>
        </Menu>
      </div>
      <Segments look="tabs" label="Screens" options={TABS} value={screen} onChange={showScreen} />
      <Menu items={modelItems}>
        <Button className="push">
          <span className="muted wide-only">Model</span> {modelLabel(project.source)} <ChevronDown />
        </Button>
      </Menu>
      <RunButton />
      <IconButton icon={Settings} label="Settings" onClick={showSettings} />
    </header>
  );
}
