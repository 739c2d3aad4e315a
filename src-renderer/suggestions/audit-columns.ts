import type { AgentAudit } from '../../src-main/api/contract';
import { dollars, duration, percent, teamName, tokens } from '../ui/format';
import { t } from '../ui/i18n';

export interface AuditColumn {
  title: string;
  /** Null where there is nothing to show. */
  text: (audit: AgentAudit) => string | null;
  /** The larger comes first. */
  size: (audit: AgentAudit) => number;
}

function measured(
  title: string,
  key: 'share' | 'latencyMs' | 'costUsd' | 'readTokens' | 'returnedTokens' | 'parallelShare' | 'repeatedLookups',
  format: (value: number) => string,
): AuditColumn {
  return {
    title,
    text: ({ usage }) => usage && (usage[key] === null ? t('unknown') : format(usage[key])),
    size: ({ usage }) => usage?.[key] ?? -1,
  };
}

function listed(title: string, names: (audit: AgentAudit) => string[]): AuditColumn {
  return { title, text: (audit) => names(audit).join(', ') || null, size: (audit) => names(audit).length };
}

/** The table and the inspector show the same figures. */
export const AUDIT_COLUMNS: AuditColumn[] = [
  measured(t('Share of use'), 'share', percent),
  measured(t('Nested loop'), 'latencyMs', duration),
  measured(t('Cost a call'), 'costUsd', dollars),
  measured(t('Tokens read'), 'readTokens', tokens),
  measured(t('Tokens returned'), 'returnedTokens', tokens),
  measured(t('In parallel'), 'parallelShare', percent),
  measured(t('Repeated lookups'), 'repeatedLookups', (value) => value.toFixed(1)),
  listed(t('Comes after'), ({ runsBefore }) => runsBefore.map(({ first }) => first)),
  listed(t('Comes before'), ({ runsAfter }) => runsAfter.map(({ second }) => second)),
  listed(t('Shares data with'), ({ sharedData }) => sharedData.map(({ agent }) => agent)),
  {
    ...listed(t('Prompt overlap'), ({ overlaps }) =>
      overlaps.map(({ agent, overlap }) => `${percent(overlap)} ${agent}`),
    ),
    size: ({ overlaps }) => overlaps[0]?.overlap ?? 0,
  },
  { title: t('Tasks'), text: ({ tasks }) => String(tasks), size: ({ tasks }) => tasks },
  listed(t('Owner'), ({ owners }) => owners.map(teamName)),
];
