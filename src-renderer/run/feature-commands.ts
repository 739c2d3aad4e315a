import type { Command } from '../state/commands';
import { useQuery } from '../state/use-query';
import { t } from '../ui/i18n';
import { chooseRunner, RUNNER_WORDS } from './runner-field';

export function useFeatureCommands(): Command[] {
  return (useQuery('listRunners', []).data ?? []).map(({ name, isChosen }) => ({
    id: `runner.${name}`,
    title: t('Use the runner: {{runner}}', { runner: RUNNER_WORDS[name].label }),
    group: t('Runner'),
    disabled: isChosen,
    only: 'search',
    run: () => chooseRunner(name),
  }));
}
