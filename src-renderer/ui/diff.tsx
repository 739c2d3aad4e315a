import './diff.css';
import { structuredPatch } from 'diff';
import { ChevronRight } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { FileEdit } from '../../src-main/core/project/tree';
import { t } from './i18n';

interface DiffLine {
  sign: string;
  text: string;
  oldLine?: number;
  newLine?: number;
}

const HUNK_BREAK: DiffLine = { sign: '⋯', text: '' };

function diffLinesOf({ before, after }: FileEdit): DiffLine[] {
  const { hunks } = structuredPatch('', '', before ?? '', after ?? '', '', '', { context: 2 });
  return hunks.flatMap((hunk, index) => {
    let { oldStart, newStart } = hunk;
    const lines = hunk.lines
      .filter((line) => !line.startsWith('\\'))
      .map((line) => ({
        sign: line.charAt(0),
        text: line.slice(1),
        oldLine: line.startsWith('+') ? undefined : oldStart++,
        newLine: line.startsWith('-') ? undefined : newStart++,
      }));
    return index > 0 ? [HUNK_BREAK, ...lines] : lines;
  });
}

interface FileDiffProps {
  edit: FileEdit;
  startsOpen?: boolean;
  /** Lines of the old text that state a rule which the new text drops. */
  droppedLines?: number[];
}

export function FileDiff({ edit, startsOpen = false, droppedLines = [] }: FileDiffProps): ReactNode {
  const [isOpen, setIsOpen] = useState(startsOpen);
  const lines = useMemo(() => diffLinesOf(edit), [edit]);
  const total = (sign: string): number => lines.filter((line) => line.sign === sign).length;
  const origin = edit.movedFrom
    ? t('Moved from {{path}}', { path: edit.movedFrom })
    : edit.before === null
      ? t('New file')
      : edit.after === null && t('Deleted');

  return (
    <div className="diff">
      <button type="button" className="diff-head" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <ChevronRight className="disclosure" />
        <code>{edit.path}</code>
        <small>
          +{total('+')} −{total('-')}
        </small>
        {origin && <small className="diff-origin">{origin}</small>}
      </button>
      {isOpen &&
        lines.map((line, index) => {
          const isDropped = droppedLines.includes(line.oldLine ?? 0);
          return (
            <div key={index} className="diff-line mono" data-sign={line.sign} data-dropped={isDropped}>
              <span className="muted">{line.newLine}</span>
              <b>{line.sign}</b>
              <pre>{line.text}</pre>
              {isDropped && <span className="worse">{t('Rule dropped')}</span>}
            </div>
          );
        })}
    </div>
  );
}

/** A move arrives as a deletion and a new file. Shown as one, its diff holds only what changed on the way. */
function joinMoves(edits: FileEdit[]): FileEdit[] {
  const deleted = new Map(edits.filter((edit) => edit.after === null).map((edit) => [edit.path, edit.before]));
  const moved = new Set(edits.filter((edit) => edit.before === null).map((edit) => edit.movedFrom));
  return edits
    .filter((edit) => edit.after !== null || !moved.has(edit.path))
    .map((edit) => ({ ...edit, before: edit.before ?? deleted.get(edit.movedFrom ?? '') ?? null }));
}

export function FileDiffs({ edits }: { edits: FileEdit[] }): ReactNode {
  const shown = useMemo(() => joinMoves(edits), [edits]);
  const opened = shown.find((edit) => edit.movedFrom) ?? shown.find((edit) => edit.after !== null);
  return (
    <div>
      {shown.map((edit) => (
        <FileDiff key={edit.path} edit={edit} startsOpen={edit === opened} />
      ))}
    </div>
  );
}
