import './welcome.css';
import { Folder, FolderOpen, Play, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { isBrowser } from '../state/api';
import { useQuery } from '../state/use-query';
import { openDialog } from '../state/view';
import { chooseFolder, openFolder, openSample, openSdkSample } from '../state/workspace';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { Logo } from '../ui/logo';
import { ProblemNote } from '../ui/notes';

export function Welcome(): ReactNode {
  const { data: settings, problem } = useQuery('getSettings', []);
  return (
    <main className="welcome scroll">
      <header className="stack">
        <Logo size={44} />
        <h1>Loopfold</h1>
        <p className="muted">
          {t('Fold a Claude agent’s subagents into one loop, one at a time, with evals as the judge.')}
        </p>
      </header>
      <div className="welcome-choices">
        <button type="button" className="card stack" onClick={chooseFolder}>
          <strong className="row">
            <FolderOpen /> {t('Open a folder')}
          </strong>
          <span className="secondary">
            {t('A Claude Code project, plugin or marketplace. Opening it runs nothing and writes nothing.')}
          </span>
        </button>
        <button type="button" className="card stack" onClick={() => openSample()}>
          <strong className="row">
            <Play /> {t('Try the sample')}
          </strong>
          <span className="secondary">
            {t('A support desk with six subagents and one hidden rule. It takes a minute and needs no key.')}
          </span>
        </button>
      </div>
      <div>
        <Button look="link" onClick={openSdkSample}>
          {t('Or open a sample whose agents are defined in Agent SDK code')}
        </Button>
      </div>
      <ProblemNote problem={problem} />
      {settings && settings.recent.length > 0 && (
        <section aria-label={t('Recent folders')} className="welcome-recent">
          <h3 className="secondary">{t('Recent')}</h3>
          {settings.recent.map((dir) => (
            <button key={dir} type="button" className="row" onClick={() => openFolder(dir)}>
              <Folder />
              <b className="nowrap">{dir.split(/[\\/]/).at(-1)}</b>
              <span className="secondary clip">{dir}</span>
            </button>
          ))}
        </section>
      )}
      <div className="row">
        <Button icon={Settings} onClick={() => openDialog({ kind: 'settings' })}>
          {t('Settings')}
        </Button>
        <span className="secondary push">{!isBrowser && t('You can also drop a folder on this window.')}</span>
      </div>
    </main>
  );
}
