import './welcome.css';
import { Circle, CircleCheck, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { ProjectView } from '../../src-main/api/contract';
import { askToRun } from '../state/plan-actions';
import { openDialog, showScreen, useView } from '../state/view';
import { chooseFolder, useProject } from '../state/workspace';
import { Button, IconButton } from '../ui/controls';
import { t } from '../ui/i18n';

interface Item {
  title: string;
  isDone: boolean;
  why: string;
  action: string;
  act: () => unknown;
}

function itemsFor({ steps, taskCount, cannotRun }: ProjectView): Item[] {
  const newest = steps.at(-1)!;
  return [
    {
      title: t('Open a project with subagents'),
      isDone: steps[0]!.counts.agents > 0,
      why: t('None was found in this folder. The load report says where Loopfold looked.'),
      action: t('Choose another folder'),
      act: chooseFolder,
    },
    {
      title: t('Give it tasks'),
      isDone: taskCount > 0,
      why: t('Tasks judge each change. They can be drafted from your subagents’ descriptions, with no key.'),
      action: t('Draft or import tasks'),
      act: () => showScreen('tasks'),
    },
    {
      title: t('Make one change'),
      isDone: steps.length > 1,
      why: t('Drag a subagent onto the main loop, or take a suggestion. Your files stay untouched.'),
      action: t('See the suggestions'),
      act: () => showScreen('suggestions'),
    },
    {
      title: t('Connect a model'),
      isDone: cannotRun === null,
      why: t('Runs need an API key. Nothing is paid for without an estimate and your yes.'),
      action: t('Set a key'),
      act: () => openDialog({ kind: 'settings' }),
    },
    {
      title: t('Get your first verdict'),
      isDone: steps.some((step) => step.verdict),
      why: t('A check runs the tasks with and without the change.'),
      action: t('See the estimate'),
      act: () => askToRun(newest),
    },
  ];
}

function hide(): void {
  useView.setState({ showsChecklist: false });
}

/** Leads a newcomer from folder to first verdict. After that, or once dismissed, it gives way to its children. */
export function Checklist({ children }: { children: ReactNode }): ReactNode {
  const items = itemsFor(useProject());
  const isWanted = useView((view) => view.showsChecklist);
  const next = items.find((item) => !item.isDone);
  const isDone = items.at(-1)!.isDone;
  // Applying the plan takes its verdicts away, and must not bring the checklist back.
  useEffect(() => {
    if (isDone) hide();
  }, [isDone]);
  if (!isWanted || isDone) return children;
  return (
    <section className="stack checklist" aria-label={t('Getting started')}>
      <header className="row">
        <h3>{t('Getting started')}</h3>
        <small className="grow nowrap">
          {items.filter((item) => item.isDone).length}/{items.length}
        </small>
        <IconButton small icon={X} label={t('Hide the checklist')} onClick={hide} />
      </header>
      <ol className="stack">
        {items.map((item) => (
          <li key={item.title} aria-current={item === next && 'step'}>
            {item.isDone ? <CircleCheck role="img" aria-label={t('Done')} /> : <Circle />}
            {item.title}
            {item === next && (
              <div className="stack">
                <p className="secondary">{item.why}</p>
                <Button look="accent" onClick={item.act}>
                  {item.action}
                </Button>
              </div>
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}
