import { ArrowDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { AgentAudit } from '../../src-main/api/contract';
import { t } from '../ui/i18n';
import { Empty } from '../ui/notes';
import { AUDIT_COLUMNS } from './audit-columns';
import { useFirstFew } from './first-few';
import { showAgent } from './show-agent';

export function AgentTable({ agents }: { agents: AgentAudit[] }): ReactNode {
  const [order, setOrder] = useState(AUDIT_COLUMNS[0]!);
  const [shown, more] = useFirstFew(agents.toSorted((first, second) => order.size(second) - order.size(first)));
  if (agents.length === 0) return <Empty title={t('No subagents')} text={t('This variant is a single loop.')} />;
  return (
    <>
      <table className="audit-table" aria-label={t('Subagents')}>
        <thead>
          <tr>
            <th>{t('Subagent')}</th>
            {AUDIT_COLUMNS.map((column) => (
              <th key={column.title} aria-sort={column === order ? 'descending' : undefined}>
                <button type="button" onClick={() => setOrder(column)}>
                  {column.title} {column === order && <ArrowDown />}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((audit) => (
            <tr key={audit.id}>
              <th scope="row">
                <button type="button" onClick={() => showAgent(audit.id)}>
                  {audit.name}
                </button>
              </th>
              {AUDIT_COLUMNS.map(({ title, text }) => (
                <td key={title} title={text(audit) ?? undefined}>
                  {text(audit) ?? '–'}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}
