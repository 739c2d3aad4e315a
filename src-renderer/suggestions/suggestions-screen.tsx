import './suggestions.css';
import { useState, type ReactNode } from 'react';
import type { AuditView } from '../../src-main/api/contract';
import { useQuery } from '../state/use-query';
import { showScreen } from '../state/view';
import { Button, Segments } from '../ui/controls';
import { sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { Pending } from '../ui/notes';
import { AgentTable } from './agent-table';
import { AutopilotButton, AutopilotLog } from './autopilot';
import { Health } from './health';
import { Queue } from './queue';

function describeBasis({ basis, conversations: count, source }: AuditView): string {
  if (basis === 'definitions') return t('From the definitions alone, so these are hints.');
  if (basis === 'runs')
    return (
      t('From {{count}} runs. With no traffic, these are hints.', { count }) + (source ? ` ${sourceLabel(source)}` : '')
    );
  const traffic = t('From {{count}} conversations of traffic.', {
    count,
    defaultValue_one: 'From {{count}} conversation of traffic.',
  });
  return source ? `${traffic} ${t('Runs: {{source}}', { source: sourceLabel(source) })}` : traffic;
}

export function SuggestionsScreen(): ReactNode {
  const { data: audit, problem } = useQuery('getAudit', []);
  const [part, setPart] = useState<'queue' | 'agents'>('queue');
  if (!audit) return <Pending problem={problem} />;
  const parts = [
    { value: 'queue' as const, label: t('What to do next') },
    { value: 'agents' as const, label: t('Subagents') },
  ];
  return (
    <div className="page">
      <div className={part === 'queue' ? 'columns' : 'audit-whole'}>
        <section className="card audit-list" aria-label={t('Suggestions')}>
          <header className="bar">
            <Segments label={t('Audit')} options={parts} value={part} onChange={setPart} />
            <AutopilotButton />
          </header>
          <p className="secondary audit-basis">
            {describeBasis(audit)}{' '}
            {audit.basis !== 'traffic' && (
              <Button look="link" small onClick={() => showScreen('traffic')}>
                {t('Import traffic')}
              </Button>
            )}
          </p>
          <div className="scroll">
            <AutopilotLog />
            {part === 'queue' ? <Queue suggestions={audit.suggestions} /> : <AgentTable agents={audit.agents} />}
          </div>
        </section>
        {part === 'queue' && (
          <aside className="scroll">
            <Health findings={audit.health} />
          </aside>
        )}
      </div>
    </div>
  );
}
