import { create } from 'zustand';
import type { Activities, ProjectView, RunProgress, StepView } from '../../src-main/api/contract';
import { t } from '../ui/i18n';
import { api, bridge, isBrowser } from './api';
import { runCommandById } from './commands';
import { recall, remember } from './memory';
import { problemOf } from './problem';
import { attempt, useView, type View } from './view';

const REFRESH_PAUSE_MS = 40;
/** Figures follow a run closely enough at this pace, and leave the engine its time. */
const RUNNING_REFRESH_PAUSE_MS = 1000;

interface Workspace {
  isStarting: boolean;
  project: ProjectView | null;
  /** Rises whenever the engine's views may have changed. */
  revision: number;
  progress: RunProgress | null;
  activities: { [Topic in keyof Activities]?: Activities[Topic] | null };
}

export const useWorkspace = create<Workspace>(() => ({
  isStarting: true,
  project: null,
  revision: 0,
  progress: null,
  activities: {},
}));

/** What each project reopens on. */
const REMEMBERED = ['screen', 'showsInspector', 'showsTour', 'showsChecklist'] as const;
type RememberedView = Partial<Pick<View, (typeof REMEMBERED)[number]>>;

let isResetting = false;
let latestRefresh = 0;
let refreshTimer: ReturnType<typeof setTimeout> | undefined;

function showProject(project: ProjectView | null): void {
  latestRefresh++;
  if (project?.dir !== useWorkspace.getState().project?.dir) resetView(project && recall(`view ${project.dir}`));
  useWorkspace.setState(({ revision }) => ({ project, revision: revision + 1 }));
}

function resetView(remembered?: RememberedView | null): void {
  isResetting = true;
  useView.setState({ ...useView.getInitialState(), ...remembered });
  isResetting = false;
}

function rememberView(): void {
  useView.subscribe((view, earlier) => {
    const { project } = useWorkspace.getState();
    if (isResetting || !project || REMEMBERED.every((name) => view[name] === earlier[name])) return;
    remember(`view ${project.dir}`, Object.fromEntries(REMEMBERED.map((name) => [name, view[name]])));
  });
}

/** Another tab may have opened or closed a project, so the engine is asked even where none is shown. */
function askForProject(): Promise<ProjectView | null> {
  return api.getProject().catch((error: unknown) => {
    if (problemOf(error).code === 'no-project') return null;
    throw error;
  });
}

export async function refresh(): Promise<void> {
  clearTimeout(refreshTimer);
  refreshTimer = undefined;
  const ticket = ++latestRefresh;
  try {
    const project = isBrowser || useWorkspace.getState().project ? await askForProject() : null;
    if (ticket === latestRefresh) showProject(project);
  } catch (error) {
    if (ticket === latestRefresh) useView.setState({ problem: problemOf(error) });
  }
}

function refreshSoon(): void {
  refreshTimer ??= setTimeout(
    () => void refresh(),
    useWorkspace.getState().progress ? RUNNING_REFRESH_PAUSE_MS : REFRESH_PAUSE_MS,
  );
}

function switchProject(open: () => Promise<ProjectView | null>): Promise<void> {
  return attempt(async () => {
    const project = await open();
    showProject(project);
  });
}

export function openFolder(dir: string): Promise<void> {
  return switchProject(() => api.openProject(dir));
}

export function openSample(reset = false): Promise<void> {
  return switchProject(() =>
    api.openSample({ reset }).finally(() => reset && useView.setState(useView.getInitialState())),
  );
}

export function openSdkSample(): Promise<void> {
  return switchProject(() => api.openSample({ sdk: true }));
}

export function closeProject(): Promise<void> {
  return switchProject(() => api.closeProject().then(() => null));
}

export async function chooseFolder(): Promise<void> {
  const dir = await api.pickFolder(t('Open a project'));
  if (dir) await openFolder(dir);
}

/** Follows the engine's events, and opens what the window was started on. */
export async function connect(): Promise<void> {
  bridge.listen((event) => {
    if (event.kind === 'progress') useWorkspace.setState({ progress: event.progress });
    if (event.kind === 'activity')
      useWorkspace.setState(({ activities }) => ({ activities: { ...activities, [event.topic]: event.state } }));
    else if (event.kind === 'command') runCommandById(event.id);
    else refreshSoon();
  });
  rememberView();
  // A tab may be a second one, or reloaded: it joins the open project and leaves its runs alone.
  if (isBrowser) await attempt(async () => showProject(await askForProject()));
  const launch = await api.getLaunch();
  if (launch.kind === 'folder') await openFolder(launch.dir);
  if (launch.kind === 'sample') await openSample();
  useWorkspace.setState({ isStarting: false });
}

/** For components that are mounted only while a project is open. */
export function useProject(): ProjectView {
  return useWorkspace((workspace) => workspace.project!);
}

export function useNewestStep(): StepView {
  return useProject().steps.at(-1)!;
}

export function useSelectedStep(): StepView {
  const stepId = useView((view) => view.stepId);
  const { steps } = useProject();
  return steps.find((step) => step.id === stepId) ?? steps.at(-1)!;
}
