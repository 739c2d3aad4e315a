import './plan.css';
import { Plus, Redo2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { RunProgress } from '../run/run-progress';
import { redo, undo } from '../state/plan-actions';
import { openDialog, selectStep, useView } from '../state/view';
import { useProject, useWorkspace } from '../state/workspace';
import { Tour } from '../tour/tour';
import { IconButton } from '../ui/controls';
import { dollars, modelLabel, sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { Menu } from '../ui/menu';
import { Checklist } from '../welcome/checklist';
import { NextSteps } from './next-steps';
import { PlanStep } from './plan-step';

function pointAtCanvas(): void {
  selectStep(null);
  useView.setState({
    screen: 'canvas',
    notice: t('Drag a subagent onto the main loop, or click it to see what it can become.'),
  });
}

const ADD_ITEMS = [
  { label: t('Fold, keep or call a subagent as a tool'), onSelect: pointAtCanvas },
  { label: t('Merge subagents…'), onSelect: () => openDialog({ kind: 'merge', agents: [] }) },
  { label: t('Edit a file…'), onSelect: () => openDialog({ kind: 'edit' }) },
];

function Spend(): ReactNode {
  const { spentTodayUsd } = useProject();
  const progress = useWorkspace((workspace) => workspace.progress);
  if (progress) return <RunProgress progress={progress} />;
  return (
    <p className="row secondary">
      {t('Eval spend today')} <strong className="push rail-spend">{dollars(spentTodayUsd)}</strong>
    </p>
  );
}

export function PlanRail(): ReactNode {
  const { steps, canUndo, canRedo, isSample, source } = useProject();
  const showsTour = useView((view) => view.showsTour);

  return (
    <aside className="rail" aria-label={t('Plan')}>
      <header className="row">
        <h3 className="grow">{t('Plan')}</h3>
        <IconButton small icon={Undo2} label={t('Undo')} disabled={!canUndo} onClick={undo} />
        <IconButton small icon={Redo2} label={t('Redo')} disabled={!canRedo} onClick={redo} />
      </header>
      <div className="rail-steps scroll">
        <ol aria-label={t('Steps')}>
          {steps.map((step, index) => (
            <PlanStep key={step.id} step={step} index={index} />
          ))}
        </ol>
        <Menu items={ADD_ITEMS}>
          <button type="button" className="row muted rail-add">
            <Plus /> {t('Add a change')}
          </button>
        </Menu>
      </div>
      {steps.some((step) => step.figures) && (
        <small className="rail-source" title={sourceLabel(source)}>
          {t('Figures: {{model}}', { model: modelLabel(source) })}
        </small>
      )}
      <div className="rail-next">
        {isSample && showsTour ? (
          <Tour />
        ) : (
          <Checklist>
            <NextSteps />
          </Checklist>
        )}
      </div>
      <footer>
        <Spend />
      </footer>
    </aside>
  );
}
