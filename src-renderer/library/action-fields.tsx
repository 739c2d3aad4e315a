import { useState, type ReactNode } from 'react';
import type { ActionOf, LibraryAction, LibraryView } from '../../src-main/api/contract';
import { Button, Choice, Field } from '../ui/controls';
import { t } from '../ui/i18n';
import { matching } from './library-view';

const SHORT_LIST = 9;
const MOST_CHOICES = 60;

interface FieldsProps<Action = LibraryAction> {
  action: Action;
  library: LibraryView;
  onChange: (action: LibraryAction) => void;
}

function TextField({
  label,
  hint,
  value,
  onChange,
}: {
  label: string;
  hint?: string;
  value: string;
  onChange: (text: string) => void;
}): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <textarea value={value} onChange={(event) => onChange(event.target.value)} />
    </Field>
  );
}

/** Those that were ticked at first stay at the top, so that nothing moves under the pointer. */
function Picker({
  label,
  all,
  chosen,
  onChange,
}: {
  label: string;
  all: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}): ReactNode {
  const [first] = useState(() => new Set(chosen));
  const ordered = [...new Set([...first, ...all])];
  const [filter, setFilter] = useState('');
  const ticked = new Set(chosen);
  const isLong = ordered.length > SHORT_LIST;
  const found =
    isLong && filter === '' && first.size > 0
      ? ordered.filter((name) => first.has(name) || ticked.has(name))
      : matching(ordered, filter, (name) => name);
  return (
    <fieldset className="stack" aria-label={label}>
      <div className="row">
        <b>{label}</b>
        <span className="secondary grow">{t('{{count}} chosen', { count: chosen.length })}</span>
        {isLong && (
          <input
            type="search"
            aria-label={t('Find more')}
            placeholder={t('Find more')}
            onChange={(event) => setFilter(event.target.value)}
          />
        )}
        {chosen.length > 1 && (
          <Button small onClick={() => onChange([])}>
            {t('Untick all')}
          </Button>
        )}
      </div>
      <div className="library-picker scroll">
        {found.slice(0, MOST_CHOICES).map((name) => (
          <Choice
            key={name}
            label={name}
            checked={ticked.has(name)}
            onChange={(isOn) => onChange(isOn ? [...chosen, name] : chosen.filter((other) => other !== name))}
          />
        ))}
        {found.length > MOST_CHOICES && (
          <small>{t('Filter to see {{count}} more.', { count: found.length - MOST_CHOICES })}</small>
        )}
      </div>
    </fieldset>
  );
}

function SkillPicker({
  action,
  library,
  onChange,
}: FieldsProps<ActionOf<'merge' | 'prune' | 'assign-owner'>>): ReactNode {
  const all = library.skills.map(({ id }) => id);
  return (
    <Picker
      label={t('Skills')}
      all={all}
      chosen={action.skills}
      onChange={(skills) => onChange({ ...action, skills })}
    />
  );
}

function SkillSelect({
  label,
  all,
  value,
  onChange,
}: {
  label: string;
  all: string[];
  value: string;
  onChange: (id: string) => void;
}): ReactNode {
  return (
    <Field label={label}>
      <select value={value} onChange={(event) => onChange(event.target.value)}>
        {all.map((id) => (
          <option key={id}>{id}</option>
        ))}
      </select>
    </Field>
  );
}

function MergeFields({ action, library, onChange }: FieldsProps<ActionOf<'merge'>>): ReactNode {
  return (
    <>
      <SkillPicker action={action} library={library} onChange={onChange} />
      <SkillSelect
        label={t('The one that stays')}
        all={action.skills.toSorted()}
        value={action.skills[0] ?? ''}
        onChange={(id) => onChange({ ...action, skills: [...new Set([id, ...action.skills])] })}
      />
      <TextField
        label={t('Description')}
        hint={t('Left empty, their descriptions are joined.')}
        value={action.description ?? ''}
        onChange={(text) => onChange({ ...action, description: text || undefined })}
      />
    </>
  );
}

function NewSkillFields({ action, onChange }: FieldsProps<ActionOf<'create' | 'move-section'>>): ReactNode {
  return (
    <>
      <Field label={t('Name')}>
        <input
          placeholder="return-policy"
          value={action.name}
          onChange={(event) => onChange({ ...action, name: event.target.value })}
        />
      </Field>
      <TextField
        label={t('Description')}
        value={action.description}
        onChange={(description) => onChange({ ...action, description })}
      />
      {action.kind === 'create' && (
        <TextField label={t('Instructions')} value={action.body} onChange={(body) => onChange({ ...action, body })} />
      )}
    </>
  );
}

function TriggerFields({ action, library, onChange }: FieldsProps<ActionOf<'add-triggers'>>): ReactNode {
  const skills = library.skills.filter(({ kind }) => kind === 'skill');
  return (
    <>
      <SkillSelect
        label={t('Skill')}
        all={skills.map(({ id }) => id)}
        value={action.skill}
        onChange={(skill) => onChange({ ...action, skill })}
      />
      <p className="secondary">{skills.find(({ id }) => id === action.skill)?.description}</p>
      <TextField
        label={t('Requests that should load it')}
        hint={t('One on each line.')}
        value={action.shouldLoad.join('\n')}
        onChange={(text) => onChange({ ...action, shouldLoad: text.split('\n') })}
      />
      <TextField
        label={t('Near misses that should not')}
        value={action.shouldNotLoad.join('\n')}
        onChange={(text) => onChange({ ...action, shouldNotLoad: text.split('\n') })}
      />
    </>
  );
}

function OwnerFields({ action, library, onChange }: FieldsProps<ActionOf<'assign-owner'>>): ReactNode {
  return (
    <>
      <Field label={t('Owner')} hint={t('@user, @organisation/team or an email address.')}>
        <input
          list="library-owners"
          value={action.owner}
          onChange={(event) => onChange({ ...action, owner: event.target.value })}
        />
      </Field>
      <datalist id="library-owners">
        {[...new Set(library.skills.flatMap(({ owners }) => owners))].map((owner) => (
          <option key={owner} value={owner} />
        ))}
      </datalist>
      <SkillPicker action={action} library={library} onChange={onChange} />
    </>
  );
}

export function ActionFields({ action, ...rest }: FieldsProps): ReactNode {
  const { library, onChange } = rest;
  switch (action.kind) {
    case 'merge':
      return <MergeFields action={action} {...rest} />;
    case 'create':
    case 'move-section':
      return <NewSkillFields action={action} {...rest} />;
    case 'add-triggers':
      return <TriggerFields action={action} {...rest} />;
    case 'assign-owner':
      return <OwnerFields action={action} {...rest} />;
    case 'prune':
      return (
        <>
          <SkillPicker action={action} {...rest} />
          <Choice
            label={t('Also drop the lines that call them')}
            hint={t('Otherwise those lines are listed, and stay.')}
            checked={action.dropMentions ?? false}
            onChange={(dropMentions) => onChange({ ...action, dropMentions })}
          />
        </>
      );
    case 'prune-tools': {
      const all = library.tools.flatMap(({ name, server }) => (server === null ? [] : name));
      return (
        <Picker
          label={t('Tools')}
          all={all}
          chosen={action.tools}
          onChange={(tools) => onChange({ ...action, tools })}
        />
      );
    }
    case 'describe':
      return action.descriptions.map(({ skill, description }, index) => (
        <TextField
          key={skill}
          label={skill}
          value={description}
          onChange={(text) =>
            onChange({ ...action, descriptions: action.descriptions.with(index, { skill, description: text }) })
          }
        />
      ));
    default:
      return null;
  }
}
