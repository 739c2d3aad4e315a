import './changes.css';
import { Sparkles } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { addChange } from '../state/plan-actions';
import { useQuery } from '../state/use-query';
import { useNewestStep } from '../state/workspace';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { count } from '../ui/format';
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
        aria-label="Filter files"
        placeholder="Filter files"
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
            {edited.includes(path) && ' (edited)'}
          </button>
        ))}
        {paths.length > MOST_FILES_LISTED && <small>Filter to see the other {paths.length - MOST_FILES_LISTED}.</small>}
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
        Polish…
      </Button>
      <small>
        {files.length > 0
          ? `${count(files.length, 'file')} edited`
          : 'Polish proposes a rewrite from persona to procedure.'}
      </small>
    </>
  );

  return (
    <Dialog
      wide
      hasUnsavedWork={files.length > 0}
      title={path ? `Edit ${path}` : 'Edit a file'}
      description="The edit becomes a change in the plan. The file on disk stays as it is."
      footer={footer}
      submit={{ label: 'Add to plan', disabled: files.length === 0, action: () => addChange({ kind: 'edit', files }) }}
    >
      <ProblemNote problem={problem} />
      <div className="file-editor card">
        <FileList variant={variant} current={path} edited={files.map((file) => file.path)} onPick={setPath} />
        {!path && <Empty title="Choose a file" text="These are the files of the newest variant." />}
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
