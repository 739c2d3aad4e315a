import './export.css';
import { Check, Download, FolderOpen, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ExportResult } from '../../src-main/api/contract';
import { StepBadge } from '../plan/step-badge';
import { api } from '../state/api';
import { alterPlan } from '../state/plan-actions';
import { useAction } from '../state/use-action';
import { attempt, openDialog, useView } from '../state/view';
import { useProject, useSelectedStep } from '../state/workspace';
import { Button, Choice } from '../ui/controls';
import { t } from '../ui/i18n';
import { ProblemNote, Warnings } from '../ui/notes';
import { announce } from './apply-dialog';
import { FORMATS } from './formats';

function Result({ result: { out, files, notes } }: { result: ExportResult }): ReactNode {
  return (
    <section className="card padded stack" aria-label={t('Export result')}>
      <div className="row">
        <Check className="better" />
        <h3 className="nowrap">
          {t('Exported {{count}} files', { count: files.length, defaultValue_one: 'Exported 1 file' })}
        </h3>
        <code className="clip grow" title={out}>
          {out}
        </code>
        <Button small onClick={() => attempt(() => api.showInFolder(out))}>
          {t('Show in folder')}
        </Button>
      </div>
      <Warnings texts={notes} />
      <pre className="export-files scroll" tabIndex={0}>
        {files.join('\n')}
      </pre>
    </section>
  );
}

function ExportForm(): ReactNode {
  const { dir } = useProject();
  const step = useSelectedStep();
  const [choice, setChoice] = useState(FORMATS[0]!);
  const [typed, setTyped] = useState<string>();
  const { perform, isBusy, problem } = useAction();
  const out = typed ?? `${dir}-${choice.format}${choice.extension ?? ''}`;

  async function browse(): Promise<void> {
    setTyped((await (choice.extension ? api.pickSavePath(out) : api.pickFolder(t('Export into')))) ?? typed);
  }

  async function write(): Promise<void> {
    useView.setState({ exported: null });
    useView.setState({
      exported: await api.exportVariant({ format: choice.format, out: out.trim(), variant: step.id }),
    });
  }

  return (
    <form
      className="card padded export-form"
      aria-label={t('Export')}
      onSubmit={(event) => {
        event.preventDefault();
        void perform(write);
      }}
    >
      <div className="row">
        <h2>{t('Export')}</h2>
        <span className="muted clip">{t('up to {{title}}', { title: step.title })}</span>
        <StepBadge step={step} />
      </div>
      <div className="export-formats">
        {FORMATS.map((option) => (
          <Choice
            key={option.id}
            group="format"
            label={option.label}
            hint={option.hint}
            checked={option === choice}
            onChange={() => {
              setChoice(option);
              setTyped(undefined);
            }}
          />
        ))}
      </div>
      <div className="row">
        <label className="row grow">
          <b className="nowrap">{choice.extension ? t('Target file') : t('Target folder')}</b>
          <input required className="grow" value={out} onChange={(event) => setTyped(event.target.value)} />
        </label>
        <Button icon={FolderOpen} onClick={() => perform(browse)}>
          {t('Choose…')}
        </Button>
        <Button look="primary" type="submit" icon={Download} disabled={isBusy}>
          {t('Export')}
        </Button>
      </div>
      <ProblemNote problem={problem} />
    </form>
  );
}

function ApplyCard(): ReactNode {
  const { steps, canUndoApply } = useProject();
  const { perform, isBusy, problem } = useAction();
  return (
    <section className="card padded stack" aria-label={t('Apply')}>
      <h2>{t('Apply')}</h2>
      <p className="secondary">
        {t('Writes the plan into the project’s own folder. You see the diff first, and can take it back.')}
      </p>
      <div className="row wrap">
        <Button look="accent" disabled={steps.length === 1} onClick={() => openDialog({ kind: 'apply' })}>
          {t('Review and apply…')}
        </Button>
        {canUndoApply && (
          <Button
            icon={Undo2}
            disabled={isBusy}
            onClick={() => perform(() => alterPlan(async () => announce('restored', await api.undoApply())))}
          >
            {t('Undo apply')}
          </Button>
        )}
      </div>
      <ProblemNote problem={problem} />
    </section>
  );
}

export function ExportScreen(): ReactNode {
  const exported = useView((view) => view.exported);
  return (
    <div className="page">
      <div className="columns">
        <div className="export-main">
          <ExportForm />
          {exported && <Result result={exported} />}
        </div>
        <aside>
          <ApplyCard />
        </aside>
      </div>
    </div>
  );
}
