import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useView } from '../state/view';
import { IconButton } from '../ui/controls';
import { ProblemNote } from '../ui/notes';

export function Toasts(): ReactNode {
  const problem = useView((view) => view.problem);
  const notice = useView((view) => view.notice);
  const dismiss = (
    <IconButton small icon={X} label="Dismiss" onClick={() => useView.setState({ problem: null, notice: null })} />
  );
  return (
    <div className="toasts">
      <ProblemNote problem={problem}>{dismiss}</ProblemNote>
      {notice && (
        <output className="note tone-accent">
          <p className="grow">{notice}</p>
          {dismiss}
        </output>
      )}
    </div>
  );
}
