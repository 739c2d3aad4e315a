import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Choice, Field, IconButton } from '../ui/controls';
import { CHECK_KINDS, type CheckKind, type CheckRow, type FixtureRow, type TaskForm } from './task-form';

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
          Add {noun}
        </Button>
      </div>
      {items.map((item, index) => (
        <div key={index} className="row task-field-row">
          {children(item, (next) => onChange(items.with(index, next)), `${noun} ${index + 1}`)}
          <IconButton
            icon={X}
            label={`Remove ${noun} ${index + 1}`}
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
        aria-label={`Kind of ${name}`}
        value={check.kind}
        onChange={(event) => replace({ ...check, kind: event.target.value as CheckKind })}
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
          aria-label={`Value of ${name}`}
          placeholder={example}
          value={check.value}
          onChange={(event) => replace({ ...check, value: event.target.value })}
        />
      )}
      {shape === 'call' && (
        <textarea
          className="grow mono"
          aria-label={`Arguments of ${name}`}
          placeholder="Arguments as JSON, if they matter"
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
        aria-label={`Tool of ${name}`}
        placeholder="Tool name"
        value={fixture.tool}
        onChange={(event) => replace({ ...fixture, tool: event.target.value })}
      />
      <textarea
        className="grow mono"
        aria-label={`Arguments of ${name}`}
        placeholder="Arguments as JSON, if they matter"
        value={fixture.args}
        onChange={(event) => replace({ ...fixture, args: event.target.value })}
      />
      <textarea
        className="grow"
        aria-label={`Result of ${name}`}
        placeholder="What the tool answers"
        value={fixture.result}
        onChange={(event) => replace({ ...fixture, result: event.target.value })}
      />
      <Choice label="Error" checked={fixture.isError} onChange={(isError) => replace({ ...fixture, isError })} />
    </>
  );
}

export function TaskFields({ form, onChange }: { form: TaskForm; onChange: (form: TaskForm) => void }): ReactNode {
  const change = (part: Partial<TaskForm>): void => onChange({ ...form, ...part });
  return (
    <>
      <div className="row">
        <Field label="Id">
          <input
            required
            placeholder="late-delivery"
            value={form.id}
            onChange={(event) => change({ id: event.target.value })}
          />
        </Field>
        <Field label="Tags">
          <input
            placeholder="Separated by commas"
            value={form.tags}
            onChange={(event) => change({ tags: event.target.value })}
          />
        </Field>
        <Field label="Repeats">
          <input
            type="number"
            min={1}
            placeholder="As needed"
            value={form.repeats ?? ''}
            onChange={(event) => change({ repeats: event.target.valueAsNumber || undefined })}
          />
        </Field>
      </div>
      <List title="What the user says" noun="turn" items={form.turns} blank="" onChange={(turns) => change({ turns })}>
        {(turn, replace, name) => (
          <textarea
            className="grow"
            aria-label={`Text of ${name}`}
            value={turn}
            onChange={(event) => replace(event.target.value)}
          />
        )}
      </List>
      <List<CheckRow>
        title="Checks"
        noun="check"
        items={form.checks}
        blank={{ kind: 'answer_contains', value: '', args: '' }}
        onChange={(checks) => change({ checks })}
      >
        {checkFields}
      </List>
      <List<FixtureRow>
        title="Fixtures, which answer writes in place of the server"
        noun="fixture"
        items={form.fixtures}
        blank={{ tool: '', args: '', result: '', isJson: false, isError: false }}
        onChange={(fixtures) => change({ fixtures })}
      >
        {fixtureFields}
      </List>
      <Choice
        label="Guard task"
        hint="It gets as many runs as a task that the change touches."
        checked={form.guard ?? false}
        onChange={(on) => change({ guard: on || undefined })}
      />
      <Choice
        label="Never to be broken"
        hint="One failure that the earlier variant never had makes the verdict worse."
        checked={form.never_break ?? false}
        onChange={(on) => change({ never_break: on || undefined })}
      />
    </>
  );
}
