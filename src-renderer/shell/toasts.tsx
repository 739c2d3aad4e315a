import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useBrowser } from '../state/stand-ins';
import { useView } from '../state/view';
import { IconButton } from '../ui/controls';
import { t } from '../ui/i18n';
import { ProblemNote, Warnings } from '../ui/notes';

export function Toasts(): ReactNode {
  const problem = useView((view) => view.problem);
  const notice = useView((view) => view.notice);
  const isConnected = useBrowser((browser) => browser.isConnected);
  const dismiss = (
    <IconButton small icon={X} label={t('Dismiss')} onClick={() => useView.setState({ problem: null, notice: null })} />
  );
  return (
    <div className="toasts">
      <ProblemNote problem={problem}>{dismiss}</ProblemNote>
      {!isConnected && !problem && (
        <Warnings texts={[t('The server cannot be reached. Trying again; if it was restarted, open its new link.')]} />
      )}
      {notice && (
        <output className="note tone-accent">
          <p className="grow">{notice}</p>
          {dismiss}
        </output>
      )}
    </div>
  );
}
