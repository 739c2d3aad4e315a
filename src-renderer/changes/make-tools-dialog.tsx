import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ToolGroup } from '../../src-main/core/changes/change';
import { useQuery } from '../state/use-query';
import { Button, Field } from '../ui/controls';
import { location } from '../ui/format';
import { t } from '../ui/i18n';
import { ChangeDialog } from './change-dialog';

const LEFT_OUT = -1;

export function MakeToolsDialog({ agent, name }: { agent: string; name: string }): ReactNode {
  const operations = useQuery('findApiOperations', [agent]).data ?? [];
  const [edited, setEdited] = useState<ToolGroup[]>();
  const request = {
    kind: 'make-tools' as const,
    agent,
    groups: edited?.filter((group) => group.operations.length > 0),
  };
  const preview = useQuery('previewChange', [request]);
  const groups = edited ?? (preview.data?.change.kind === 'make-tools' ? preview.data.change.groups : undefined) ?? [];

  function assign(id: string, target: number): void {
    setEdited(
      groups.map((group, index) => ({
        ...group,
        operations: [...group.operations.filter((other) => other !== id), ...(index === target ? [id] : [])],
      })),
    );
  }

  return (
    <ChangeDialog
      title={t('Make MCP tools for {{name}}', { name })}
      description={t(
        'Its API calls become a TypeScript MCP server that you own. Group them by what the user wants, not one tool per endpoint.',
      )}
      request={request}
      preview={preview}
    >
      {groups.map((group, index) => (
        <div key={index} className="row">
          <Field label={t('Tool {{number}}', { number: index + 1 })}>
            <input
              value={group.name}
              onChange={(event) => setEdited(groups.with(index, { ...group, name: event.target.value }))}
            />
          </Field>
          <Field label={t('When to use it')}>
            <textarea
              value={group.description}
              onChange={(event) => setEdited(groups.with(index, { ...group, description: event.target.value }))}
            />
          </Field>
        </div>
      ))}
      {operations.length > 0 && (
        <div>
          <Button
            small
            icon={Plus}
            onClick={() =>
              setEdited([...groups, { name: `tool_${groups.length + 1}`, description: '', operations: [] }])
            }
          >
            {t('Add a tool')}
          </Button>
        </div>
      )}
      <ul className="divided">
        {operations.map(({ id, method, url, source }) => (
          <li key={id} className="row">
            <div className="grow">
              <p className="mono">
                {method} {url}
              </p>
              <small>{location(source)}</small>
            </div>
            <select
              aria-label={t('Tool for {{method}} {{url}}', { method, url })}
              value={groups.findIndex((group) => group.operations.includes(id))}
              onChange={(event) => assign(id, Number(event.target.value))}
            >
              {groups.map((group, index) => (
                <option key={index} value={index}>
                  {group.name}
                </option>
              ))}
              <option value={LEFT_OUT}>{t('Leave out')}</option>
            </select>
          </li>
        ))}
      </ul>
    </ChangeDialog>
  );
}
