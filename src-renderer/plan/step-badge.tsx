import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StepView } from '../../src-main/api/contract';
import { Badge, OutcomeBadge, OUTCOMES } from '../ui/badge';
import { t } from '../ui/i18n';

export function StepBadge({ step }: { step: StepView }): ReactNode {
  if (!step.change) return <Badge>{t('Start')}</Badge>;
  if (step.problem)
    return (
      <Badge tone="unclear" icon={TriangleAlert}>
        {t('No longer fits')}
      </Badge>
    );
  if (!step.verdict) return <Badge>{t('Unchecked')}</Badge>;
  return step.stale ? (
    <Badge>{t('Stale: {{verdict}}', { verdict: OUTCOMES[step.verdict].word })}</Badge>
  ) : (
    <OutcomeBadge outcome={step.verdict} />
  );
}
