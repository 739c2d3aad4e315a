import './inspector.css';
import type { ReactNode } from 'react';
import type { VariantView } from '../../src-main/api/contract';
import { useView } from '../state/view';
import { useSelectedStep } from '../state/workspace';
import { t } from '../ui/i18n';
import { LoadReport } from './load-report';
import { NodeDetails, SeveralNodes } from './node-details';
import { StepDetails } from './step-details';

function Contents({ shown, isEditable }: { shown: VariantView; isEditable: boolean }): ReactNode {
  const step = useSelectedStep();
  const nodeIds = useView((view) => view.nodeIds);
  const nodes = nodeIds.flatMap((id) => shown.nodes.find((node) => node.id === id) ?? []);
  if (nodes.length > 1) return <SeveralNodes nodes={nodes} isEditable={isEditable} />;
  if (nodes[0]) return <NodeDetails key={nodes[0].id} node={nodes[0]} variant={shown} isEditable={isEditable} />;
  return step.change ? <StepDetails key={step.id} step={step} /> : <LoadReport />;
}

export function Inspector({ shown, isEditable }: { shown: VariantView | undefined; isEditable: boolean }): ReactNode {
  return (
    <aside className="inspector" aria-label={t('Inspector')}>
      {shown && <Contents shown={shown} isEditable={isEditable} />}
    </aside>
  );
}
