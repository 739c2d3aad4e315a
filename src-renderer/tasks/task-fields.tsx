import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Choice, Field, IconButton } from '../ui/controls';
import { t } from '../ui/i18n';
import { CHECK_KINDS, type CheckKind } from './check-kinds';
import type { CheckRow, FixtureRow, TaskForm } from './task-form';

const ARGUMENTS_HINT = t('Arguments as JSON, if they matter');
/** What a check's second value is, where it takes one. */
const SECOND_VALUES: Record<string, string> = {
  call: ARGUMENTS_HINT,
  file: t('Text, in its exact case'),
  command: t('Exit code, if not 0'),
};

interface ListProps<Item> {
  title: string;
  noun: string;
  items: Item[];
  blank: Item;
  onChange: (items: Item[]) => void;
  children: (item: Item, replace: (item: Item) => void, name: string) => ReactNode;
}

function List<Item>({ title, noun, items, blank, onChange, children }: ListProps<Item>): ReactNode {
  return (
    <fieldset className="stack" aria-label={title}>
      <div className="row">
        <h4 className="grow">{title}</h4>
        <Button look="link" icon={Plus} onClick={() => onChange([...items, blank])}>
          {t('Add {{noun}}', { noun })}
        </Button>
      </div>
      {items.map((item, index) => (
        <div key={index} className="row task-field-row">
          {children(item, (next) => onChange(items.with(index, next)), `${noun} ${index + 1}`)}
          <IconButton
            icon={X}
            label={t('Remove {{name}}', { name: `${noun} ${index + 1}` })}
            onClick={() => onChange(items.toSpliced(index, 1))}
          />
        </div>
      ))}
    </fieldset>
  );
}

function checkFields(check: CheckRow, replace: (check: CheckRow) => void, name: string): ReactNode {
  const { shape, example } = CHECK_KINDS[check.kind];
  return (
    <>
      <select
        aria-label={t('Kind of {{name}}', { name })}
        value={check.kind}
        onChange={(event) => replace({ ...check, kind: event.target.value as CheckKind, origin: undefined })}
      >
        {Object.entries(CHECK_KINDS).map(([kind, { label }]) => (
          <option key={kind} value={kind}>
            {label}
          </option>
        ))}
      </select>
      {shape === 'flag' ? (
        <span className="grow" />
      ) : (
        <textarea
          className="grow"
          aria-label={t('Value of {{name}}', { name })}
          placeholder={example}
          value={check.value}
          onChange={(event) => replace({ ...check, value: event.target.value })}
        />
      )}
      {shape in SECOND_VALUES && (
        <textarea
          className="grow mono"
          aria-label={t('Arguments of {{name}}', { name })}
          placeholder={SECOND_VALUES[shape]}
          value={check.args}
          onChange={(event) => replace({ ...check, args: event.target.value })}
        />
      )}
    </>
  );
}

function fixtureFields(fixture: FixtureRow, replace: (fixture: FixtureRow) => void, name: string): ReactNode {
  return (
    <>
      <input
        required
        aria-label={t('Tool of {{name}}', { name })}
        placeholder={t('Tool name')}
        value={fixture.tool}
        onChange={(event) => replace({ ...fixture, tool: event.target.value })}
      />
      <textarea
        className="grow mono"
        aria-label={t('Arguments of {{name}}', { name })}
        placeholder={ARGUMENTS_HINT}
        value={fixture.args}
        onChange={(event) => replace({ ...fixture, args: event.target.value })}
      />
      <textarea
        className="grow"
        aria-label={t('Result of {{name}}', { name })}
        placeholder={t('What the tool answers')}
        value={fixture.result}
        onChange={(event) => replace({ ...fixture, result: event.target.value })}
      />
      <Choice label={t('Error')} checked={fixture.isError} onChange={(isError) => replace({ ...fixture, isError })} />
    </>
  );
}

export function TaskFields({ form, onChange }: { form: TaskForm; onChange: (form: TaskForm) => void }): ReactNode {
  const change = (part: Partial<TaskForm>): void => onChange({ ...form, ...part });
  return (
    <>
      <div className="row">
        <Field label={t('Id')}>
          <input
            required
            placeholder="late-delivery"
            value={form.id}
            onChange={(event) => change({ id: event.target.value })}
          />
        </Field>
        <Field label={t('Tags')}>
          <input
            placeholder={t('Separated by commas')}
            value={form.tags}
            onChange={(event) => change({ tags: event.target.value })}
          />
        </Field>
        <Field label={t('Repeats')}>
          <input
            type="number"
            min={1}
            placeholder={t('As needed')}
            value={form.repeats ?? ''}
            onChange={(event) => change({ repeats: event.target.valueAsNumber || undefined })}
          />
        </Field>
      </div>
      <List
        title={t('What the user says')}
        noun={t('turn')}
        items={form.turns}
        blank=""
        onChange={(turns) => change({ turns })}
      >
        {(turn, replace, name) => (
          <textarea
            className="grow"
            aria-label={t('Text of {{name}}', { name })}
            value={turn}
            onChange={(event) => replace(event.target.value)}
          />
        )}
      </List>
      <List<CheckRow>
        title={t('Checks')}
        noun={t('check')}
        items={form.checks}
        blank={{ kind: 'answer_contains', value: '', args: '' }}
        onChange={(checks) => change({ checks })}
      >
        {checkFields}
      </List>
      <List<FixtureRow>
        title={t('Fixtures, which answer writes in place of the server')}
        noun={t('fixture')}
        items={form.fixtures}
        blank={{ tool: '', args: '', result: '', isJson: false, isError: false }}
        onChange={(fixtures) => change({ fixtures })}
      >
        {fixtureFields}
      </List>
      <Field
        label={t('A model plays the user after these turns')}
        hint={t('Say who they are, what they want and what they know. Leave it empty for none.')}
      >
        <textarea
          value={form.user?.brief ?? ''}
          onChange={(event) => change({ user: { ...form.user, brief: event.target.value } })}
        />
      </Field>
      <Field label={t('Approvals that the user declines')}>
        <input
          placeholder={t('Tool names, separated by commas')}
          value={form.declinesText}
          onChange={(event) => change({ declinesText: event.target.value })}
        />
      </Field>
      <Choice
        label={t('Guard task')}
        hint={t('It gets as many runs as a task that the change touches.')}
        checked={form.guard ?? false}
        onChange={(on) => change({ guard: on || undefined })}
      />
      <Choice
        label={t('Never to be broken')}
        hint={t('One failure that the earlier variant never had makes the verdict worse.')}
        checked={form.never_break ?? false}
        onChange={(on) => change({ never_break: on || undefined })}
      />
    </>
  );
}
