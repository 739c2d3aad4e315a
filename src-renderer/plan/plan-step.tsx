import { Ellipsis } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { StepView } from '../../src-main/api/contract';
import { api } from '../state/api';
import { alterPlan, removeStep } from '../state/plan-actions';
import { attempt, selectStep } from '../state/view';
import { useProject, useSelectedStep } from '../state/workspace';
import { IconButton } from '../ui/controls';
import { count, figuresLine } from '../ui/format';
import { Menu } from '../ui/menu';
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
  const items = [
    { label: 'Move earlier', disabled: index === 1, onSelect: () => moveBy(-1) },
    { label: 'Move later', disabled: index === steps.length - 1, onSelect: () => moveBy(1) },
    step.accepted && { label: 'Stop accepting', onSelect: () => attempt(() => api.acceptChange(step.id, false)) },
    { label: 'Remove', onSelect: () => removeStep(step) },
  ];

  return (
    <li ref={item} className="step" aria-current={isSelected}>
      <button type="button" className="step-body" onClick={() => selectStep(step.id)}>
        <strong>{step.title}</strong>
        <span className="row">
          <StepBadge step={step} />
          <small className="clip">
            {step.accepted
              ? 'Accepted anyway'
              : `${count(agents, 'subagent')}${skills ? `, ${count(skills, 'skill')}` : ''}`}
          </small>
        </span>
        {step.figures && (
          <small className={step.stale ? 'stale' : ''}>
            {step.stale && 'Stale: '}
            {figuresLine(step.figures)}
          </small>
        )}
      </button>
      {step.change && (
        <Menu items={items}>
          <IconButton small className="step-menu" icon={Ellipsis} label={`Actions for ${step.title}`} />
        </Menu>
      )}
    </li>
  );
}
