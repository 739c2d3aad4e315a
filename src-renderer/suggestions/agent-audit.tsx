import type { ReactNode } from 'react';
import { useQuery } from '../state/use-query';
import { sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { Facts, Prose } from '../ui/notes';
import { AUDIT_COLUMNS } from './audit-columns';
import { titleOf } from './queue';

/** The inspector's section on whether a subagent earns its place. `agent` is its id. */
export function AgentAudit({ variant, agent }: { variant: string; agent: string }): ReactNode {
  const view = useQuery('getAudit', [variant]).data;
  const audit = view?.agents.find(({ id }) => id === agent);
  if (!view || !audit) return null;
  const suggestion = view.suggestions.find(({ agents }) => agents.includes(audit.name));
  return (
    <section className="inspector-section">
      <h3>{t('Audit')}</h3>
      {suggestion && (
        <p className="secondary">
          <b>
            {suggestion.isHint
              ? t('Hint: {{title}}.', { title: titleOf(suggestion) })
              : t('Suggested: {{title}}.', { title: titleOf(suggestion) })}
          </b>{' '}
          <Prose text={suggestion.evidence.join(' ')} />
        </p>
      )}
      <Facts facts={Object.fromEntries(AUDIT_COLUMNS.map(({ title, text }) => [title, text(audit)]))} />
      {audit.usage && (
        <small>{audit.usage.basis === 'runs' && view.source ? sourceLabel(view.source) : t('From traffic')}</small>
      )}
    </section>
  );
}
