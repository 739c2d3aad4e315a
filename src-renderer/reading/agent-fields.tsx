import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ManifestPreview } from '../../src-main/api/contract';
import { Button, Choice, Field, IconButton } from '../ui/controls';
import { location } from '../ui/format';
import { t } from '../ui/i18n';
import type { AgentForm, CallerForm } from './manifest-form';

export const PROMPT_LIST = 'manifest-prompts';
export const CALLER_LIST = 'manifest-callers';

interface CallerProps {
  caller: CallerForm;
  onChange: (caller: CallerForm | null) => void;
}

function CallerFields({ caller, onChange }: CallerProps): ReactNode {
  const cite = (part: Partial<CallerForm>): void => onChange({ ...caller, ...part, code: undefined });
  return (
    <div className="manifest-caller">
      <input
        aria-label={t('Called by')}
        list={CALLER_LIST}
        value={caller.from}
        onChange={({ target }) => onChange({ ...caller, from: target.value })}
      />
      <input
        aria-label={t('File that calls it')}
        placeholder="app.py"
        value={caller.file}
        onChange={({ target }) => cite({ file: target.value })}
      />
      <input
        aria-label={t('Lines that call it')}
        placeholder="12-14"
        value={caller.lines}
        onChange={({ target }) => cite({ lines: target.value })}
      />
      <span className="mono muted clip" title={caller.code}>
        {caller.code}
      </span>
      <IconButton icon={Trash2} label={t('Remove this caller')} onClick={() => onChange(null)} />
    </div>
  );
}

interface AgentProps {
  agent: AgentForm;
  isMain?: boolean;
  found: ManifestPreview['prompts'][number] | undefined;
  /** Null removes it. */
  onChange: (agent: AgentForm | null) => void;
}

export function AgentFields({ agent, isMain, found, onChange }: AgentProps): ReactNode {
  const field = (key: 'name' | 'description' | 'prompt' | 'model' | 'tools', label: string): ReactNode => (
    <Field label={label}>
      <input
        list={key === 'prompt' ? PROMPT_LIST : undefined}
        value={agent[key]}
        onChange={({ target }) => onChange({ ...agent, [key]: target.value })}
      />
    </Field>
  );
  const setCallers = (callers: CallerForm[]): void => onChange({ ...agent, callers });
  return (
    <fieldset className="manifest-agent card" aria-label={isMain ? t('Main loop') : agent.name || t('New subagent')}>
      {isMain ? (
        <h3>{t('Main loop')}</h3>
      ) : (
        <div className="manifest-identity">
          {field('name', t('Name'))}
          {field('description', t('When to use it'))}
          <IconButton icon={Trash2} label={t('Remove this subagent')} onClick={() => onChange(null)} />
        </div>
      )}
      <div className="manifest-fields">
        {field('prompt', t('Prompt file, or file#CONSTANT'))}
        {field('tools', t('Tool names'))}
        {field('model', t('Model'))}
      </div>
      {found && (
        <p className="muted clip">
          <span className="mono">{location(found)}</span> {found.text}
        </p>
      )}
      {agent.callers.length > 0 && <b>{t('Called by')}</b>}
      {agent.callers.map((caller, index) => (
        <CallerFields
          key={index}
          caller={caller}
          onChange={(next) => setCallers(agent.callers.toSpliced(index, 1, ...(next ? [next] : [])))}
        />
      ))}
      {!isMain && (
        <div className="row">
          <Choice
            label={t('It talks to the user itself')}
            checked={agent.handoff}
            onChange={(handoff) => onChange({ ...agent, handoff })}
          />
          <Button
            small
            className="push"
            icon={Plus}
            onClick={() => setCallers([...agent.callers, { from: 'main', file: '', lines: '' }])}
          >
            {t('Add a caller')}
          </Button>
        </div>
      )}
    </fieldset>
  );
}
