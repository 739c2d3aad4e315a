import './changes.css';
import { Sparkles } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { addChange } from '../state/plan-actions';
import { useQuery } from '../state/use-query';
import { useNewestStep } from '../state/workspace';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';
import { Empty, ProblemNote } from '../ui/notes';
import { CodeEditor } from './code-editor';
import { PolishDialog } from './polish-dialog';

const MOST_FILES_LISTED = 200;

function FileList({
  variant,
  current,
  edited,
  onPick,
}: {
  variant: string;
  current?: string;
  edited: string[];
  onPick: (path: string) => void;
}): ReactNode {
  const [filter, setFilter] = useState('');
  const paths = (useQuery('listFiles', [variant]).data ?? []).filter((path) =>
    path.toLowerCase().includes(filter.toLowerCase()),
  );
  return (
    <div className="file-list">
      <input
        type="search"
        aria-label={t('Filter files')}
        placeholder={t('Filter files')}
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
      />
      <div className="scroll">
        {paths.slice(0, MOST_FILES_LISTED).map((path) => (
          <button
            key={path}
            type="button"
            className="mono"
            aria-current={path === current}
            onClick={() => onPick(path)}
          >
            {path}
            {edited.includes(path) && ` ${t('(edited)')}`}
          </button>
        ))}
        {paths.length > MOST_FILES_LISTED && (
          <small>{t('Filter to see the other {{count}}.', { count: paths.length - MOST_FILES_LISTED })}</small>
        )}
      </div>
    </div>
  );
}

export function EditDialog({ initialPath }: { initialPath?: string }): ReactNode {
  const variant = useNewestStep().id;
  const [path, setPath] = useState(initialPath);
  const [drafts, setDrafts] = useState<Record<string, string | undefined>>({});
  const [isPolishing, setIsPolishing] = useState(false);
  const { data: original, problem, isCurrent } = useQuery('readFile', path ? [variant, path] : null);
  const files = Object.entries(drafts).flatMap(([file, text]) => (text === undefined ? [] : { path: file, text }));

  if (path && isPolishing) return <PolishDialog path={path} />;
  const footer = (
    <>
      <Button
        icon={Sparkles}
        disabled={!path?.endsWith('.md') || files.length > 0}
        onClick={() => setIsPolishing(true)}
      >
        {t('Polish…')}
      </Button>
      <small>
        {files.length > 0
          ? t('{{count}} files edited', { count: files.length, defaultValue_one: '{{count}} file edited' })
          : t('Polish proposes a rewrite from persona to procedure.')}
      </small>
    </>
  );

  return (
    <Dialog
      wide
      hasUnsavedWork={files.length > 0}
      title={path ? t('Edit {{path}}', { path }) : t('Edit a file')}
      description={t('The edit becomes a change in the plan. The file on disk stays as it is.')}
      footer={footer}
      submit={{
        label: t('Add to plan'),
        disabled: files.length === 0,
        action: () => addChange({ kind: 'edit', files }),
      }}
    >
      <ProblemNote problem={problem} />
      <div className="file-editor card">
        <FileList variant={variant} current={path} edited={files.map((file) => file.path)} onPick={setPath} />
        {!path && <Empty title={t('Choose a file')} text={t('These are the files of the newest variant.')} />}
        {path && isCurrent && original !== undefined && (
          <CodeEditor
            path={path}
            text={drafts[path] ?? original}
            onChange={(text) => setDrafts({ ...drafts, [path]: text === original ? undefined : text })}
          />
        )}
      </div>
    </Dialog>
  );
}
