import type { ReactNode } from 'react';
import type { NameCount, TrafficView } from '../../src-main/api/contract';
import { Choice } from '../ui/controls';
import { t } from '../ui/i18n';
import { SearchField } from '../ui/search-field';
import { changeFilter, useTraffic } from './traffic-view';

function NameFilter({
  field,
  label,
  names,
}: {
  field: 'agent' | 'skill' | 'tool';
  label: string;
  names: NameCount[];
}): ReactNode {
  const value = useTraffic(({ filter }) => filter[field]) ?? '';
  if (names.length === 0 && !value) return null;
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => changeFilter({ [field]: event.target.value || undefined })}
    >
      <option value="">{label}</option>
      {value && !names.some(({ name }) => name === value) && <option>{value}</option>}
      {names.map(({ name, calls }) => (
        <option key={name} value={name}>
          {name} ({calls})
        </option>
      ))}
    </select>
  );
}

export function ConversationFilters({ traffic }: { traffic: TrafficView }): ReactNode {
  const { text = '', hasError = false } = useTraffic(({ filter }) => filter);
  return (
    <search className="bar traffic-filters">
      <SearchField
        command={{ id: 'traffic.search', group: t('Traffic'), keys: '/' }}
        label={t('Search conversations')}
        value={text}
        onChange={(typed) => changeFilter({ text: typed })}
        onDown={() => document.querySelector<HTMLElement>('.traffic-rows')?.focus()}
      />
      <NameFilter field="agent" label={t('Any subagent')} names={traffic.agents} />
      <NameFilter field="skill" label={t('Any skill')} names={traffic.skills} />
      <NameFilter field="tool" label={t('Any tool')} names={traffic.tools} />
      <Choice label={t('Errors')} checked={hasError} onChange={(checked) => changeFilter({ hasError: checked })} />
    </search>
  );
}
