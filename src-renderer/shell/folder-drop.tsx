import { FolderOpen } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { bridge } from '../state/api';
import { useView } from '../state/view';
import { openFolder } from '../state/workspace';
import { t } from '../ui/i18n';

function openDropped(file: File): void {
  const path = bridge.pathOf(file);
  if (path) void openFolder(path);
  else useView.setState({ notice: t('A browser does not tell where a dropped folder is. Use “Open a folder”.') });
}

/** Opens a folder that is dropped anywhere on the window, unless the part beneath it took the drag for itself. */
export function FolderDrop(): ReactNode {
  const [isOver, setIsOver] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    function follow(event: DragEvent): void {
      const { type, dataTransfer, defaultPrevented } = event;
      if (!dataTransfer?.types.includes('Files')) return;
      // Left to itself, the page would be replaced by the dropped file.
      event.preventDefault();
      const isOurs = !defaultPrevented && !document.querySelector('[role="dialog"]');
      setIsOver(isOurs && type === 'dragover');
      const [file] = dataTransfer.files;
      if (isOurs && type === 'drop' && file) openDropped(file);
    }
    window.addEventListener('dragover', follow, { signal: listening.signal });
    window.addEventListener('drop', follow, { signal: listening.signal });
    window.addEventListener('dragleave', (event) => !event.relatedTarget && setIsOver(false), {
      signal: listening.signal,
    });
    return () => listening.abort();
  }, []);

  return (
    isOver && (
      <div className="folder-drop">
        <h2 className="row card padded">
          <FolderOpen /> {t('Drop a project folder to open it')}
        </h2>
      </div>
    )
  );
}
