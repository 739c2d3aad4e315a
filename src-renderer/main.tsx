import '@fontsource-variable/inter';
import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/app';
import { CrashNote } from './shell/crash-note';
import { followWithNativeMenus } from './shell/native-menus';
import { announceEndedRuns } from './shell/notifications';
import { listenForShortcuts } from './shell/shortcuts';
import { connect } from './state/workspace';
import { language } from './ui/i18n';

document.documentElement.lang = language;
listenForShortcuts();
followWithNativeMenus();
announceEndedRuns();
void connect();
createRoot(document.getElementById('root')!).render(
  <CrashNote>
    <App />
  </CrashNote>,
);
