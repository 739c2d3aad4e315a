import { useState, type ReactNode } from 'react';
import type { SettingsUpdate, SettingsView } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { refresh } from '../state/workspace';
import { Choice, Field } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { ProblemNote } from '../ui/notes';

const KEY_STATES: Record<SettingsView['key'], string> = {
  none: 'No key is set.',
  environment: 'The key comes from ANTHROPIC_API_KEY.',
  keychain: 'A key is stored through the system keychain.',
  'until-quit': 'A key is set until Loopfold quits.',
};

function SettingsFields({
  settings,
  update,
  change,
}: {
  settings: SettingsView;
  update: SettingsUpdate;
  change: (part: SettingsUpdate) => void;
}): ReactNode {
  const storage = settings.hasKeychain ? '' : ' There is no keychain here, so a key typed in is never written to disk.';
  const canForget = settings.key === 'keychain' || settings.key === 'until-quit';
  return (
    <>
      <Field label="API key" hint={KEY_STATES[settings.key] + storage}>
        <input
          type="password"
          autoFocus
          autoComplete="off"
          placeholder={settings.key === 'none' ? 'sk-ant-…' : 'Unchanged'}
          value={update.apiKey ?? ''}
          onChange={(event) => change({ apiKey: event.target.value.trim() || undefined })}
        />
      </Field>
      {canForget && (
        <Choice
          label="Forget the key"
          checked={update.apiKey === null}
          onChange={(forget) => change({ apiKey: forget ? null : undefined })}
        />
      )}
      <Field
        label="Endpoint"
        hint={
          settings.baseUrlFromEnvironment ? 'Set by ANTHROPIC_BASE_URL.' : 'Any server that speaks the Messages API.'
        }
      >
        <input
          type="url"
          placeholder="Anthropic’s own"
          disabled={settings.baseUrlFromEnvironment}
          defaultValue={settings.baseUrl ?? ''}
          onChange={(event) => change({ baseUrl: event.target.value.trim() || null })}
        />
      </Field>
      <Field label="Model" hint="For the main loop. A model with no known price needs a token cap to run.">
        <input
          list="priced-models"
          placeholder="As the project says"
          defaultValue={settings.model ?? ''}
          onChange={(event) => change({ model: event.target.value.trim() || null })}
        />
      </Field>
      <datalist id="priced-models">
        {settings.models.map((model) => (
          <option key={model}>{model}</option>
        ))}
      </datalist>
      <div className="row">
        <Field label="Cap in dollars" hint="No eval or check spends more.">
          <input
            type="number"
            required
            min={0.01}
            step="any"
            defaultValue={settings.maxCostUsd}
            onChange={(event) => change({ maxCostUsd: event.target.valueAsNumber })}
          />
        </Field>
        <Field label="Concurrency" hint="The most runs in flight.">
          <input
            type="number"
            required
            min={1}
            defaultValue={settings.concurrency}
            onChange={(event) => change({ concurrency: event.target.valueAsNumber })}
          />
        </Field>
      </div>
    </>
  );
}

export function SettingsDialog(): ReactNode {
  const { data: settings, problem } = useQuery('getSettings', []);
  const [update, setUpdate] = useState<SettingsUpdate>({});
  return (
    <Dialog
      title="Settings"
      description="These are yours, and are never read from a project."
      submit={{ label: 'Save', action: () => api.updateSettings(update).then(refresh) }}
    >
      <ProblemNote problem={problem} />
      {settings && (
        <SettingsFields settings={settings} update={update} change={(part) => setUpdate({ ...update, ...part })} />
      )}
    </Dialog>
  );
}
