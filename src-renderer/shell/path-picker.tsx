import { ArrowUp, File, Folder } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { FolderListing } from '../../src-main/api/bridge';
import { api } from '../state/api';
import { useBrowser, type PathRequest } from '../state/stand-ins';
import { useWorkspace } from '../state/workspace';
import { Field } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';

const MOST_ENTRIES = 200;

/** Splits what was typed into the folder to list and the start of a name in it. */
function splitPath(path: string): { dir: string; start: string } {
  const cut = path.search(/[^\\/]*$/);
  return { dir: path.slice(0, cut), start: path.slice(cut) };
}

function joinPath(folder: string, separator: string, name: string): string {
  return (folder.endsWith(separator) ? folder : folder + separator) + name;
}

function Picker({ request: { wants, title, suggested, answer } }: { request: PathRequest }): ReactNode {
  const [typed, setTyped] = useState(() => suggested ?? useWorkspace.getState().project?.dir ?? '');
  const [listing, setListing] = useState<FolderListing | null>();
  const { dir, start } = splitPath(typed);

  useEffect(() => {
    let isWanted = true;
    api.listFolder(dir || undefined).then(
      (listed) => isWanted && setListing(listed),
      () => isWanted && setListing(null),
    );
    return () => {
      isWanted = false;
    };
  }, [dir]);

  const enter = (folder: string): void =>
    setTyped(joinPath(folder, listing!.separator, wants === 'new-file' ? start : ''));
  const matches = (listing?.entries ?? []).filter(({ name, isFolder }) =>
    wants === 'new-file'
      ? isFolder
      : (isFolder || wants === 'file') && name.toLowerCase().startsWith(start.toLowerCase()),
  );

  async function choose(): Promise<void> {
    const { dir: folder, separator } = await api.listFolder(dir || undefined);
    answer(start ? joinPath(folder, separator, start) : folder);
  }

  return (
    <Dialog
      title={title}
      description={t('These are the files of the machine that serves this page.')}
      onClose={() => answer(null)}
      submit={{ label: t('Choose'), disabled: wants !== 'folder' && !start, action: choose }}
    >
      <Field label={t('Path')}>
        <input
          className="mono"
          placeholder={listing?.dir}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
      <div className="path-entries card scroll">
        {listing === null && <p className="padded muted">{t('This folder cannot be read. Check the path.')}</p>}
        {listing?.parent && (
          <button type="button" className="row muted" onClick={() => enter(listing.parent!)}>
            <ArrowUp /> {t('Up one folder')}
          </button>
        )}
        {matches.slice(0, MOST_ENTRIES).map(({ name, path, isFolder }) => (
          <button key={path} type="button" className="row" onClick={() => (isFolder ? enter(path) : setTyped(path))}>
            {isFolder ? <Folder /> : <File />} <span className="clip">{name}</span>
          </button>
        ))}
        {matches.length > MOST_ENTRIES && (
          <p className="padded muted">{t('There are more. Type the start of a name.')}</p>
        )}
      </div>
    </Dialog>
  );
}

export function PathPicker(): ReactNode {
  const request = useBrowser((browser) => browser.pathRequest);
  return request && <Picker request={request} />;
}
