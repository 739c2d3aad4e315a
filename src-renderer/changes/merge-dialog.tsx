import { useState, type ReactNode } from 'react';
import { whyFixed } from '../canvas/drop-rules';
import { useQuery } from '../state/use-query';
import { useNewestStep } from '../state/workspace';
import { Choice, Field } from '../ui/controls';
import { t } from '../ui/i18n';
import { ChangeDialog } from './change-dialog';

const FEW = 10;
const FIELDS = [
  ['name', t('Name')],
  ['model', t('Model')],
  ['owner', t('Owner')],
] as const;

export function MergeDialog({ initial }: { initial: string[] }): ReactNode {
  const nodes = useQuery('getVariant', [useNewestStep().id]).data?.nodes ?? [];
  const candidates = nodes.flatMap(({ agentId, ...node }) =>
    agentId && !whyFixed({ agentId, ...node }) ? { ...node, agentId } : [],
  );
  const [agents, setAgents] = useState(initial);
  const [filter, setFilter] = useState('');
  const [chosen, setChosen] = useState<{ name?: string; model?: string; owner?: string }>({});
  const request = agents.length > 1 ? { kind: 'merge' as const, agents, ...chosen } : null;
  const preview = useQuery('previewChange', request && [request]);
  const defaults = preview.data?.change.kind === 'merge' ? preview.data.change : undefined;
  const members = candidates.filter((node) => agents.includes(node.agentId));
  // Those that the dialog opened with come first, since a long list would hide them.
  const listed = candidates
    .filter(({ agentId }) => agents.includes(agentId) || agentId.toLowerCase().includes(filter.trim().toLowerCase()))
    .sort((left, right) => Number(initial.includes(right.agentId)) - Number(initial.includes(left.agentId)));
  const suggestions = {
    name: members.map((node) => node.name),
    model: members.flatMap((node) => node.model ?? []),
    owner: members.flatMap((node) => node.owners),
  };

  return (
    <ChangeDialog
      title={t('Merge subagents')}
      description={t('Two or more become one, with their prompts and tools joined and their callers updated.')}
      request={request}
      preview={preview}
    >
      {candidates.length > FEW && (
        <input
          type="search"
          aria-label={t('Filter subagents')}
          placeholder={t('Filter subagents')}
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      )}
      <fieldset className="pick-list card" aria-label={t('Subagents')}>
        {listed.map(({ agentId }) => (
          <Choice
            key={agentId}
            label={agentId}
            checked={agents.includes(agentId)}
            onChange={(isMember) =>
              setAgents(isMember ? [...agents, agentId] : agents.filter((agent) => agent !== agentId))
            }
          />
        ))}
      </fieldset>
      <div className="row">
        {FIELDS.map(([field, label]) => (
          <Field key={field} label={label}>
            <input
              list={`merge-${field}`}
              placeholder={defaults?.[field]}
              onChange={(event) => setChosen({ ...chosen, [field]: event.target.value.trim() || undefined })}
            />
          </Field>
        ))}
      </div>
      {FIELDS.map(([field]) => (
        <datalist key={field} id={`merge-${field}`}>
          {[...new Set(suggestions[field])].map((value) => (
            <option key={value}>{value}</option>
          ))}
        </datalist>
      ))}
    </ChangeDialog>
  );
}
