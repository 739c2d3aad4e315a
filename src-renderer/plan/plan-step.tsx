import { Ellipsis } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { StepView } from '../../src-main/api/contract';
import { kindCounts } from '../canvas/node-words';
import { api } from '../state/api';
import { alterPlan, removeStep } from '../state/plan-actions';
import { attempt, selectStep, showScreen } from '../state/view';
import { useProject, useSelectedStep } from '../state/workspace';
import { IconButton } from '../ui/controls';
import { figuresLine } from '../ui/format';
import { t } from '../ui/i18n';
import { ContextMenu, Menu } from '../ui/menu';
import { StepBadge } from './step-badge';

/** The baseline has index 0, so a change's position among the changes is one less than its index. */
export function PlanStep({ step, index }: { step: StepView; index: number }): ReactNode {
  const { steps } = useProject();
  const isSelected = useSelectedStep().id === step.id;
  const item = useRef<HTMLLIElement>(null);
  const { agents, skills } = step.counts;

  useEffect(() => {
    if (isSelected) item.current?.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);

  const moveBy = (offset: number): Promise<void> =>
    attempt(() => alterPlan(() => api.moveChange(step.id, index - 1 + offset)));
  function openRuns(): void {
    selectStep(step.id);
    showScreen('evals');
  }
  const items = [
    { label: t('Move earlier'), disabled: index === 1, onSelect: () => moveBy(-1) },
    { label: t('Move later'), disabled: index === steps.length - 1, onSelect: () => moveBy(1) },
    step.accepted && { label: t('Stop accepting'), onSelect: () => attempt(() => api.acceptChange(step.id, false)) },
    { label: t('Remove'), onSelect: () => removeStep(step) },
  ];

  return (
    <li ref={item} className="step" aria-current={isSelected}>
      <ContextMenu items={step.change ? items : [{ label: t('See evals'), onSelect: openRuns }]}>
        <button type="button" className="step-body" onClick={() => selectStep(step.id)}>
          <strong>{step.change ? step.title : t('Baseline')}</strong>
          <span className="row wrap">
            <StepBadge step={step} />
            <small>
              {step.accepted
                ? t('Accepted anyway')
                : kindCounts(
                    skills > 0
                      ? [
                          ['agent', agents],
                          ['skill', skills],
                        ]
                      : [['agent', agents]],
                  )}
            </small>
          </span>
        </button>
      </ContextMenu>
      {step.figures && (
        <button
          type="button"
          className="step-figures caption"
          data-stale={step.stale}
          title={t('Show the runs behind this figure')}
          onClick={openRuns}
        >
          {step.stale && `${t('Stale')} · `}
          {figuresLine(step.figures)}
        </button>
      )}
      {step.change && (
        <Menu items={items}>
          <IconButton
            small
            className="step-menu"
            icon={Ellipsis}
            label={t('Actions for {{title}}', { title: step.title })}
          />
        </Menu>
      )}
    </li>
  );
}
