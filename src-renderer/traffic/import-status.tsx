import { Check, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ImportOutcome, ImportProgress } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useWorkspace } from '../state/workspace';
import { Button, IconButton, Meter } from '../ui/controls';
import { t } from '../ui/i18n';
import { ProblemNote } from '../ui/notes';
import { useTraffic } from './traffic-view';
import { describeOutcome, exact, megabytes } from './wording';

const MOST_NOTES = 100;

function Progress({ progress: { bytes, bytesDone, tokens } }: { progress: ImportProgress }): ReactNode {
  return (
    <section className="card stack traffic-progress" aria-label={t('Import')}>
      <div className="row">
        <h3>{t('Importing')}</h3>
        <span className="secondary grow">
          {bytes === 0
            ? t('Looking for files…')
            : t('{{done}} of {{all}} stored', { done: megabytes(bytesDone), all: megabytes(bytes) })}
        </span>
        <Button onClick={() => api.cancelImport()}>{t('Cancel')}</Button>
      </div>
      <Meter accent share={bytesDone / Math.max(1, bytes)} />
      <output className="secondary">
        {tokens &&
          t(
            'Tokens in these files: {{input}} input, {{output}} output, {{cacheWrite}} cache write, {{cacheRead}} cache read',
            {
              input: exact(tokens.input),
              output: exact(tokens.output),
              cacheWrite: exact(tokens.cacheWrite),
              cacheRead: exact(tokens.cacheRead),
            },
          )}
      </output>
    </section>
  );
}

function Dismiss(): ReactNode {
  return (
    <IconButton
      small
      icon={X}
      label={t('Dismiss')}
      onClick={() => useTraffic.setState({ outcome: null, problem: null })}
    />
  );
}

function Outcome({ outcome }: { outcome: ImportOutcome }): ReactNode {
  const { skippedRows, skippedFiles } = outcome;
  const notes = [
    ...skippedFiles.map(({ file, cause }) => ({ place: file, cause })),
    ...skippedRows.map(({ file, line, count, cause }) => ({ place: `${file}:${line}`, cause: `${count} × ${cause}` })),
  ];
  const rows = skippedRows.reduce((total, { count }) => total + count, 0);
  return (
    <div className={`note tone-${notes.length > 0 ? 'unclear' : 'plain'}`}>
      {notes.length > 0 ? <TriangleAlert /> : <Check />}
      <div className="grow">
        <output>{describeOutcome(outcome)}</output>
        {notes.length > 0 && (
          <details>
            <summary>
              {t('Skipped rows: {{rows}}. Skipped files: {{files}}.', { rows, files: skippedFiles.length })}
            </summary>
            <ul className="scroll traffic-skipped" tabIndex={0}>
              {notes.slice(0, MOST_NOTES).map(({ place, cause }) => (
                <li key={`${place} ${cause}`}>
                  {cause} <code>{place}</code>
                </li>
              ))}
            </ul>
          </details>
        )}
      </div>
      <Dismiss />
    </div>
  );
}

export function ImportStatus(): ReactNode {
  const progress = useWorkspace(({ activities }) => activities.import);
  const outcome = useTraffic((traffic) => traffic.outcome);
  const problem = useTraffic((traffic) => traffic.problem);
  if (progress) return <Progress progress={progress} />;
  if (outcome) return <Outcome outcome={outcome} />;
  return (
    <ProblemNote problem={problem}>
      <Dismiss />
    </ProblemNote>
  );
}
