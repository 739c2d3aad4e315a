import { create } from 'zustand';
import type { DesktopApi } from '../../src-main/api/bridge';
import { t } from '../ui/i18n';
import { useView } from './view';

export interface PathRequest {
  wants: 'folder' | 'file' | 'new-file';
  title: string;
  suggested?: string;
  answer: (path: string | null) => void;
}

/** What only a browser tab has to show. */
export const useBrowser = create<{ isConnected: boolean; pathRequest: PathRequest | null }>(() => ({
  isConnected: true,
  pathRequest: null,
}));

function askForPath(request: Omit<PathRequest, 'answer'>): Promise<string | null> {
  return new Promise<string | null>((answer) => useBrowser.setState({ pathRequest: { ...request, answer } })).finally(
    () => useBrowser.setState({ pathRequest: null }),
  );
}

/** A browser's own pickers show the wrong machine, and tell no path. */
export const STAND_INS: DesktopApi = {
  getLaunch: async () => ({ kind: 'welcome' }),
  pickFolder: (title) => askForPath({ wants: 'folder', title }),
  pickFile: (title) => askForPath({ wants: 'file', title }),
  pickSavePath: (suggested) => askForPath({ wants: 'new-file', title: t('Save as'), suggested }),
  async saveText(download, text) {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement('a'), { href, download }).click();
    URL.revokeObjectURL(href);
    return true;
  },
  showInFolder: async (path) =>
    useView.setState({ notice: t('On the machine that serves this page: {{path}}', { path }) }),
  copyText: (text) => navigator.clipboard.writeText(text),
  async notify(title, body) {
    document.title = `${title} · Loopfold`;
    window.addEventListener('focus', () => (document.title = 'Loopfold'), { once: true });
    if (Notification.permission === 'granted') new Notification(title, { body }).onclick = () => window.focus();
  },
  setMenus: async () => {},
};
