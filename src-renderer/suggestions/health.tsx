import { Check, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { HealthFinding } from '../../src-main/api/contract';
import { openDialog } from '../state/view';
import { Badge } from '../ui/badge';
import { location } from '../ui/format';
import { t } from '../ui/i18n';
import { showAgent } from './show-agent';

const MODES: Record<HealthFinding['mode'], string> = {
  handoffs: t('Detail lost at handoffs'),
  overlap: t('Overlap and owners'),
  conflicts: t('Conflicting rules'),
  'narrow-evals': t('Narrow evals'),
  'nested-loops': t('Nested loops'),
};

const STATUSES: Record<HealthFinding['status'], ReactNode> = {
  found: (
    <Badge tone="unclear" icon={TriangleAlert}>
      {t('Found')}
    </Badge>
  ),
  clear: (
    <Badge tone="better" icon={Check}>
      {t('None found')}
    </Badge>
  ),
  unknown: <Badge>{t('Not measured')}</Badge>,
};

export function Health({ findings }: { findings: HealthFinding[] }): ReactNode {
  return (
    <section className="card padded stack" aria-label={t('Health')}>
      <h3>{t('Health')}</h3>
      <p className="secondary">{t('The five ways in which an org chart of subagents goes wrong.')}</p>
      <ul className="divided">
        {findings.map(({ mode, status, summary, links }) => (
          <li key={mode} className="health-finding">
            <h4 className="row">
              <span className="grow">{MODES[mode]}</span>
              {STATUSES[status]}
            </h4>
            <p className="secondary">{summary}</p>
            {links.length > 0 && (
              <details>
                <summary className="secondary">{t('Where')}</summary>
                {links.map((link, index) => (
                  <button
                    key={index}
                    type="button"
                    title={location(link)}
                    onClick={() => (link.agent ? showAgent(link.agent) : openDialog({ kind: 'edit', path: link.path }))}
                  >
                    {link.text}
                  </button>
                ))}
              </details>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
