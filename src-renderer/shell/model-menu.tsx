import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { chooseRunner, RUNNER_WORDS } from '../run/runner-field';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { attempt, openDialog } from '../state/view';
import { useProject } from '../state/workspace';
import { sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { Menu } from '../ui/menu';

/** Names the model and runner behind every figure, and changes them. */
export function ModelMenu(): ReactNode {
  const { source } = useProject();
  const models = useQuery('getSettings', []).data?.models ?? [];
  const showSettings = (): void => openDialog({ kind: 'settings' });
  const items = source.demo
    ? [{ label: t('Set a key to use a real model…'), onSelect: showSettings }]
    : [null, ...models].map((model) => ({
        label: model ?? t('As the project says'),
        onSelect: () => attempt(() => api.updateSettings({ model })),
      }));
  const runnerItems = (useQuery('listRunners', []).data ?? []).map(({ name, isChosen }) => ({
    label: t('Runner: {{name}}', { name: RUNNER_WORDS[name].label }),
    disabled: isChosen,
    onSelect: () => chooseRunner(name),
  }));
  return (
    <Menu items={[...items, 'separator', ...runnerItems]}>
      <button type="button" className="row status-source" title={t('Choose the model or runner')}>
        {sourceLabel(source)} <ChevronDown />
      </button>
    </Menu>
  );
}
