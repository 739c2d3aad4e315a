import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StepView } from '../../src-main/api/contract';
import { Badge, OutcomeBadge, OUTCOMES } from '../ui/badge';

export function StepBadge({ step }: { step: StepView }): ReactNode {
  if (!step.change) return <Badge>Start</Badge>;
  if (step.problem)
    return (
      <Badge tone="unclear" icon={TriangleAlert}>
        No longer fits
      </Badge>
    );
  if (!step.verdict) return <Badge>Unchecked</Badge>;
  return step.stale ? <Badge>Stale: {OUTCOMES[step.verdict].word}</Badge> : <OutcomeBadge outcome={step.verdict} />;
}
