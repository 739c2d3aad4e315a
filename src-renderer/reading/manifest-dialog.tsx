import './manifest.css';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ManifestStart } from '../../src-main/api/contract';
import { PaidCallDialog } from '../run/paid-call-dialog';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { Button, Field } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';
import { Pending, ProblemNote, Warnings } from '../ui/notes';
import { AgentFields, CALLER_LIST, PROMPT_LIST } from './agent-fields';
import { agentForm, type ManifestForm, toForm, toManifest } from './manifest-form';

const HEADING = {
  title: t('Describe your own program'),
  description: t(
    'For a hand-written router, LangGraph or CrewAI. Check each file and line: Loopfold never rewrites routing code.',
  ),
};
const FAULTS = { names: t('Give each subagent a name of its own.'), command: t('The command has an unclosed quote.') };

function Options({ id, values }: { id: string; values: string[] }): ReactNode {
  return (
    <datalist id={id}>
      {[...new Set(values)].map((value) => (
        <option key={value}>{value}</option>
      ))}
    </datalist>
  );
}

function ManifestEditor({ start, onClose }: { start: ManifestStart; onClose: () => void }): ReactNode {
  const [edited, setForm] = useState<ManifestForm>();
  const [isAsking, setIsAsking] = useState(false);
  const form = edited ?? toForm(start.manifest);
  const result = toManifest(form);
  const manifest = typeof result === 'string' ? null : result;
  const preview = useQuery('previewManifest', manifest && [manifest]);
  const estimate = useQuery('estimateManifestDraft', isAsking ? [] : null);
  const foundFor = (name: string): Parameters<typeof AgentFields>[0]['found'] =>
    preview.data?.prompts.find(({ agent }) => agent === name.trim());
  const faults =
    typeof result === 'string' ? [FAULTS[result]] : (preview.data?.diagnostics ?? []).map(({ message }) => message);

  async function draft(): Promise<void> {
    setForm({ ...toForm(await api.draftManifest()), command: form.command });
    setIsAsking(false);
  }

  return (
    <Dialog
      {...HEADING}
      wide
      hasUnsavedWork={edited !== undefined}
      submit={{
        label: t('Save loopfold.yaml'),
        disabled: !manifest,
        action: () => manifest && api.saveManifest(manifest),
      }}
      footer={
        <>
          <Button icon={Plus} onClick={() => setForm({ ...form, agents: [...form.agents, agentForm('')] })}>
            {t('Add a subagent')}
          </Button>
          <Button onClick={() => setIsAsking(true)}>{t('Draft from the code…')}</Button>
        </>
      }
      onClose={onClose}
    >
      <div className="row">
        <Field label={t('Files of tool definitions')}>
          <input
            list="manifest-tools"
            placeholder="tools.json"
            value={form.toolFiles}
            onChange={({ target }) => setForm({ ...form, toolFiles: target.value })}
          />
        </Field>
        <Field label={t('Command that starts it, for evals')}>
          <input
            placeholder="python app.py"
            value={form.command}
            onChange={({ target }) => setForm({ ...form, command: target.value })}
          />
        </Field>
      </div>
      <AgentFields
        isMain
        agent={form.main}
        found={foundFor('main')}
        onChange={(main) => main && setForm({ ...form, main })}
      />
      {form.agents.map((agent, index) => (
        <AgentFields
          key={index}
          agent={agent}
          found={foundFor(agent.name)}
          onChange={(next) => setForm({ ...form, agents: form.agents.toSpliced(index, 1, ...(next ? [next] : [])) })}
        />
      ))}
      <div className="manifest-faults" aria-live="polite">
        <ProblemNote problem={preview.problem} />
        <Warnings texts={[...new Set(faults)].slice(0, 4)} />
      </div>
      <Options id="manifest-tools" values={start.toolFiles} />
      <Options id={PROMPT_LIST} values={start.prompts} />
      <Options id={CALLER_LIST} values={['main', ...form.agents.map(({ name }) => name)]} />
      {isAsking && (
        <PaidCallDialog
          title={t('Draft from the code')}
          description={t(
            'The model reads the project’s code and fills in this form again, citing a file and line for each caller.',
          )}
          estimate={estimate}
          onYes={draft}
          onClose={() => setIsAsking(false)}
        />
      )}
    </Dialog>
  );
}

export function ManifestDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { data, problem } = useQuery('startManifest', []);
  if (data) return <ManifestEditor start={data} onClose={onClose} />;
  return (
    <Dialog {...HEADING} wide onClose={onClose}>
      <Pending problem={problem} />
    </Dialog>
  );
}
