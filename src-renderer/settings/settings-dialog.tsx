import { useState, type ReactNode } from 'react';
import type { SettingsUpdate, SettingsView } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { refresh } from '../state/workspace';
import { Choice, Field, Segments } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';
import { ProblemNote } from '../ui/notes';
import { type PriceEdits, PriceTable } from './price-table';

const KEY_STATES: Record<SettingsView['key'], string> = {
  none: t('No key is set.'),
  environment: t('The key comes from ANTHROPIC_API_KEY.'),
  keychain: t('A key is stored through the system keychain.'),
  'until-quit': t('A key is set until Loopfold quits.'),
};

function SettingsFields({
  settings,
  models,
  update,
  change,
}: {
  models: string[];
  settings: SettingsView;
  update: SettingsUpdate;
  change: (part: SettingsUpdate) => void;
}): ReactNode {
  const storage = settings.hasKeychain
    ? ''
    : ` ${t('There is no keychain here, so a key typed in is never written to disk.')}`;
  const canForget = settings.key === 'keychain' || settings.key === 'until-quit';
  return (
    <>
      <Field label={t('API key')} hint={KEY_STATES[settings.key] + storage}>
        <input
          type="password"
          autoFocus
          autoComplete="off"
          placeholder={settings.key === 'none' ? 'sk-ant-…' : t('Unchanged')}
          value={update.apiKey ?? ''}
          onChange={(event) => change({ apiKey: event.target.value.trim() || undefined })}
        />
      </Field>
      {canForget && (
        <Choice
          label={t('Forget the key')}
          checked={update.apiKey === null}
          onChange={(forget) => change({ apiKey: forget ? null : undefined })}
        />
      )}
      <Field
        label={t('Endpoint')}
        hint={
          settings.baseUrlFromEnvironment
            ? t('Set by ANTHROPIC_BASE_URL.')
            : t('Any server that speaks the Messages API.')
        }
      >
        <input
          type="url"
          placeholder={t('Anthropic’s own')}
          disabled={settings.baseUrlFromEnvironment}
          defaultValue={settings.baseUrl ?? ''}
          onChange={(event) => change({ baseUrl: event.target.value.trim() || null })}
        />
      </Field>
      <Field label={t('Model')} hint={t('For the main loop. A model with no known price needs a token cap to run.')}>
        <input
          list="priced-models"
          placeholder={t('As the project says')}
          defaultValue={settings.model ?? ''}
          onChange={(event) => change({ model: event.target.value.trim() || null })}
        />
      </Field>
      <datalist id="priced-models">
        {models.map((model) => (
          <option key={model}>{model}</option>
        ))}
      </datalist>
      <div className="row">
        <Field label={t('Cap in dollars')} hint={t('No eval or check spends more.')}>
          <input
            type="number"
            required
            min={0.01}
            step="any"
            defaultValue={settings.maxCostUsd}
            onChange={(event) => change({ maxCostUsd: event.target.valueAsNumber })}
          />
        </Field>
        <Field label={t('Concurrency')} hint={t('The most runs in flight.')}>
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
  const models = useQuery('listModels', []);
  const [page, setPage] = useState<'general' | 'prices'>('general');
  const [update, setUpdate] = useState<SettingsUpdate>({});
  const [prices, setPrices] = useState<PriceEdits>(new Map());
  const offered = models.data?.models.filter(({ isOffered }) => isOffered !== false).map(({ id }) => id);

  async function save(): Promise<void> {
    for (const [model, price] of prices) await api.setPrice(model, price);
    await api.updateSettings(update);
    await refresh();
  }

  return (
    <Dialog
      title={t('Settings')}
      description={t('These are yours, and are never read from a project.')}
      wide={page === 'prices'}
      submit={{ label: t('Save'), action: save }}
    >
      <div>
        <Segments
          label={t('Settings')}
          value={page}
          onChange={setPage}
          options={[
            { value: 'general', label: t('General') },
            { value: 'prices', label: t('Models and prices') },
          ]}
        />
      </div>
      <ProblemNote problem={problem} />
      {page === 'prices' && <PriceTable query={models} edits={prices} onChange={setPrices} />}
      {page === 'general' && settings && (
        <SettingsFields
          settings={{ ...settings, ...update }}
          models={offered ?? settings.models}
          update={update}
          change={(part) => setUpdate({ ...update, ...part })}
        />
      )}
    </Dialog>
  );
}
