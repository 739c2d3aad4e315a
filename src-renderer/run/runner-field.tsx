import type { ReactNode } from 'react';
import type { RunnerName } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { attempt } from '../state/view';
import { refresh } from '../state/workspace';
import { Field } from '../ui/controls';
import { t } from '../ui/i18n';

export const RUNNER_WORDS: Record<RunnerName, { label: string; hint: string }> = {
  'built-in': { label: t('Built-in loop'), hint: t('Loopfold’s own loop: the quickest and cheapest.') },
  'claude-code': {
    label: t('Claude Code'),
    hint: t('The real runtime, through the Agent SDK. Writes are still answered from fixtures.'),
  },
  command: {
    label: t('Your own program'),
    hint: t('The command in loopfold.yaml. Its writes are real, so it must be a test set-up.'),
  },
};

export function chooseRunner(name: RunnerName): Promise<void> {
  return attempt(() => api.chooseRunner(name).then(refresh));
}

/** The choice lasts, and every screen then shows that runner's figures. */
export function RunnerField(): ReactNode {
  const runners = useQuery('listRunners', []).data ?? [];
  const chosen = runners.find(({ isChosen }) => isChosen);
  if (!chosen) return null;
  return (
    <Field label={t('Runner')} hint={RUNNER_WORDS[chosen.name].hint}>
      <select value={chosen.name} onChange={(event) => chooseRunner(event.target.value as RunnerName)}>
        {runners.map(({ name, obstacle }) => (
          <option key={name} value={name}>
            {obstacle
              ? t('{{runner}} (needs setting up)', { runner: RUNNER_WORDS[name].label })
              : RUNNER_WORDS[name].label}
          </option>
        ))}
      </select>
    </Field>
  );
}
