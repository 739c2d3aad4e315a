import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { searchTraces, type TraceFilter } from '../state/view';
import { useProject } from '../state/workspace';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { KINDS } from '../ui/kinds';

interface SelectProps {
  filter: TraceFilter;
  name: keyof TraceFilter;
  label: string;
  /** The words for no choice. */
  any: string;
  options: [value: string, label: string][];
}

function Select({ filter, name, label, any, options }: SelectProps): ReactNode {
  return (
    <select
      aria-label={label}
      data-set={Boolean(filter[name])}
      value={filter[name] ?? ''}
      onChange={(event) => searchTraces({ ...filter, [name]: event.target.value || undefined })}
    >
      {[['', any], ...options].map(([value, words]) => (
        <option key={value} value={value}>
          {words}
        </option>
      ))}
    </select>
  );
}

function nodeWords(node: string): string {
  const [kind, ...name] = node.split(':');
  return `${KINDS[kind as keyof typeof KINDS].word} ${name.join(':')}`;
}

function choices(values: (string | undefined)[], wordsOf: (value: string) => string): [string, string][] {
  return [...new Set(values)]
    .filter((value) => value !== undefined)
    .toSorted()
    .map((value) => [value, wordsOf(value)]);
}

export function ListFilters({
  filter,
  taskIds,
  nodes,
}: {
  filter: TraceFilter;
  taskIds: string[];
  nodes: string[];
}): ReactNode {
  const { steps } = useProject();
  return (
    <div className="bar trace-filters">
      <Select
        filter={filter}
        name="source"
        label={t('Source')}
        any={t('Runs and traffic')}
        options={[
          ['runs', t('Runs only')],
          ['traffic', t('Traffic only')],
        ]}
      />
      <Select
        filter={filter}
        name="outcome"
        label={t('Outcome')}
        any={t('Any outcome')}
        options={[
          ['pass', t('Pass')],
          ['fail', t('Fail')],
          ['error', t('With errors')],
        ]}
      />
      <Select
        filter={filter}
        name="variant"
        label={t('Variant')}
        any={t('Any variant')}
        options={steps.map(({ id, title }) => [id, title])}
      />
      <Select
        filter={filter}
        name="taskId"
        label={t('Task')}
        any={t('Any task')}
        options={choices([...taskIds, filter.taskId], String)}
      />
      <Select
        filter={filter}
        name="uses"
        label={t('Route')}
        any={t('Any route')}
        options={choices([...nodes, filter.uses], nodeWords)}
      />
      {Object.values(filter).some(Boolean) && (
        <Button small look="quiet" icon={X} onClick={() => searchTraces()}>
          {t('Clear')}
        </Button>
      )}
    </div>
  );
}
