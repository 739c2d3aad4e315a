import { Check, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BoundaryLineView } from '../../src-main/api/contract';
import type { BoundaryLine } from '../../src-main/core/changes/change';
import { startGuardTask } from '../state/plan-actions';
import { openDialog, openTrace } from '../state/view';
import { Badge, OutcomeBadge } from '../ui/badge';
import { Button } from '../ui/controls';
import { location } from '../ui/format';
import { t } from '../ui/i18n';
import { Prose } from '../ui/notes';

const ORDER = ['lost', 'changed', 'kept'];

export function LineActions({ variant, line }: { variant: string; line: BoundaryLineView }): ReactNode {
  const { id: lineId, rule, seen } = line;
  // Routing code is never rewritten by guess, so its lines are the user's to edit.
  const toEdit = lineId === 'routing-code' ? [...new Set(line.evidence.map(({ path }) => path))] : [];
  if (line.status !== 'lost' && !rule && !seen && toEdit.length === 0) return null;
  return (
    <>
      {seen && (
        <p className="secondary worse">
          {t('Seen in {{seen}} of {{count}} runs.', {
            seen: seen.runs,
            count: seen.of,
            defaultValue_one: 'Seen in {{seen}} of {{count}} run.',
          })}
        </p>
      )}
      <div className="row wrap">
        {line.ruleWritten ? (
          <Badge icon={Check}>{t('Rule written')}</Badge>
        ) : (
          rule && (
            <Button small look="accent" onClick={() => openDialog({ kind: 'rule', variant, lineId, rule })}>
              {t('Write the rule')}
            </Button>
          )
        )}
        {toEdit.map((path) => (
          <Button key={path} small look="accent" title={path} onClick={() => openDialog({ kind: 'edit', path })}>
            {t('Edit {{path}}', { path: path.split('/').at(-1) })}
          </Button>
        ))}
        {line.status === 'lost' && (
          <Button small icon={Plus} onClick={() => startGuardTask(variant, lineId)}>
            {t('Add guard task')}
          </Button>
        )}
        {seen && (
          <Button small onClick={() => openTrace({ taskId: seen.taskId, after: seen.runId })}>
            {t('Open trace')}
          </Button>
        )}
      </div>
    </>
  );
}

export function BoundaryReport<Line extends BoundaryLine>({
  lines,
  actions,
}: {
  lines: Line[];
  actions?: (line: Line) => ReactNode;
}): ReactNode {
  return (
    <ul className="divided" aria-label={t('Boundary report')}>
      {lines
        .toSorted((left, right) => ORDER.indexOf(left.status) - ORDER.indexOf(right.status))
        .map((line) => (
          <li key={line.id} className="report-line" data-status={line.status}>
            <OutcomeBadge outcome={line.status} />
            <div>
              <h4>
                <Prose text={line.title} />
              </h4>
              <p className="secondary">
                <Prose text={line.message} />
              </p>
              {line.evidence.length > 0 && (
                <details className="caption">
                  <summary>{t('Evidence')}</summary>
                  {line.evidence.map((evidence, index) => (
                    <p key={index}>
                      <code>{location(evidence)}</code> {evidence.text}
                    </p>
                  ))}
                </details>
              )}
              {actions?.(line)}
            </div>
          </li>
        ))}
    </ul>
  );
}
