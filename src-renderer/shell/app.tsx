import './shell.css';
import type { ComponentType, ReactNode } from 'react';
import { CanvasScreen } from '../canvas/canvas-screen';
import { EvalsScreen } from '../evals/evals-screen';
import { ExportScreen } from '../export/export-screen';
import { PlanRail } from '../plan/plan-rail';
import { useView, type Screen } from '../state/view';
import { useWorkspace } from '../state/workspace';
import { TasksScreen } from '../tasks/tasks-screen';
import { TracesScreen } from '../traces/traces-screen';
import { SuggestionsScreen } from '../suggestions/suggestions-screen';
import { TrafficOfferNote } from '../traffic/offer-note';
import { TrafficScreen } from '../traffic/traffic-screen';
import { LibraryScreen } from '../library/library-screen';
import { PlaygroundScreen } from '../playground/playground-screen';
import { Pending } from '../ui/notes';
import { Welcome } from '../welcome/welcome';
import { CrashNote } from './crash-note';
import { Dialogs } from './dialogs';
import { FolderDrop } from './folder-drop';
import { FeatureCommands } from './offered-commands';
import { PathPicker } from './path-picker';
import { StatusBar } from './status-bar';
import { Toasts } from './toasts';
import { TopBar } from './top-bar';
import { useWindowCommands } from './window-commands';

const SCREENS: Record<Screen, ComponentType> = {
  canvas: CanvasScreen,
  evals: EvalsScreen,
  traces: TracesScreen,
  tasks: TasksScreen,
  suggestions: SuggestionsScreen,
  traffic: TrafficScreen,
  library: LibraryScreen,
  playground: PlaygroundScreen,
  export: ExportScreen,
};

function Workbench(): ReactNode {
  const screen = useView((view) => view.screen);
  const Shown = SCREENS[screen];
  return (
    <div className="workbench">
      <FeatureCommands />
      <TopBar />
      <PlanRail />
      <main>
        {screen === 'canvas' && <TrafficOfferNote />}
        <CrashNote key={screen}>
          <Shown />
        </CrashNote>
      </main>
      <StatusBar />
    </div>
  );
}

export function App(): ReactNode {
  useWindowCommands();
  const isStarting = useWorkspace((workspace) => workspace.isStarting);
  const dir = useWorkspace((workspace) => workspace.project?.dir);
  return (
    <>
      {dir ? <Workbench key={dir} /> : isStarting ? <Pending /> : <Welcome />}
      <Dialogs />
      <PathPicker />
      <Toasts />
      <FolderDrop />
    </>
  );
}
