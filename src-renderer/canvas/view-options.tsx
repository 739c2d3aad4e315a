import { ListFilter, SlidersHorizontal, type LucideIcon } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import type { VariantView } from '../../src-main/api/contract';
import { Button, Choice, Field, Segments } from '../ui/controls';
import { t } from '../ui/i18n';
import { KINDS } from '../ui/kinds';
import { GROUPINGS, type CanvasCommand } from './canvas-commands';
import { arrange, filter, groupBy, useArrangement, useCanvas } from './canvas-state';
import { CONDITIONS, countFilters, NO_FILTERS } from './filters';
import type { Grouping } from './layout';
import { COLOURS } from './measures';

const FILTERED_KINDS = ['agent', 'skill', 'command', 'server'] as const;

function Panel({
  label,
  icon,
  count = 0,
  children,
}: {
  label: string;
  icon: LucideIcon;
  count?: number;
  children: ReactNode;
}): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button
          look={count > 0 ? 'accent' : 'quiet'}
          className="canvas-option"
          icon={icon}
          aria-label={label}
          title={label}
        >
          <span className="roomy-only">{label}</span>
          {count > 0 && count}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="canvas-panel card"
          aria-label={label}
          align="end"
          sideOffset={4}
          collisionPadding={8}
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Pick<Value extends string>({
  label,
  value,
  options,
  onChange,
}: {
  label: string;
  value: Value;
  options: [string, string][];
  onChange: (value: Value) => void;
}): ReactNode {
  return (
    <Field label={label}>
      <select aria-label={label} value={value} onChange={({ target }) => onChange(target.value as Value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function ViewOptions({
  grouping,
  groupCommands,
}: {
  grouping: Grouping;
  groupCommands: CanvasCommand[];
}): ReactNode {
  const colour = useArrangement((arrangement) => arrangement.colour);
  const options = Object.entries(GROUPINGS).map(([value, label]) => ({ value: value as Grouping, label }));
  return (
    <Panel label={t('View')} icon={SlidersHorizontal}>
      <div className="field">
        <b>{t('Group by')}</b>
        <Segments label={t('Group by')} options={options} value={grouping} onChange={groupBy} />
      </div>
      {grouping !== 'none' && (
        <div className="row">
          {groupCommands.map(({ id, title, run }) => (
            <Button key={id} small onClick={run}>
              {title}
            </Button>
          ))}
        </div>
      )}
      <Pick
        label={t('Colour by')}
        value={colour}
        options={Object.entries(COLOURS)}
        onChange={(chosen) => arrange({ colour: chosen })}
      />
    </Panel>
  );
}

export function FilterOptions({ variant: { nodes } }: { variant: VariantView }): ReactNode {
  const filters = useCanvas((canvas) => canvas.filters);
  const { hiddenKinds, condition, owner, model } = filters;
  const anyOr = (values: (string | null)[]): [string, string][] => [
    ['', t('Any')],
    ...[...new Set(values)]
      .flatMap((value) => value || [])
      .sort()
      .map((value): [string, string] => [value, value]),
  ];
  return (
    <Panel label={t('Filter')} icon={ListFilter} count={countFilters(filters)}>
      <div className="stack">
        {FILTERED_KINDS.map((kind) => (
          <Choice
            key={kind}
            label={`${KINDS[kind].word} (${nodes.filter((node) => node.kind === kind).length})`}
            checked={!hiddenKinds.includes(kind)}
            onChange={(isShown) =>
              filter({ hiddenKinds: isShown ? hiddenKinds.filter((other) => other !== kind) : [...hiddenKinds, kind] })
            }
          />
        ))}
      </div>
      <Pick
        label={t('Show')}
        value={condition}
        options={Object.entries(CONDITIONS).map(([value, { label }]) => [value, label])}
        onChange={(chosen) => filter({ condition: chosen })}
      />
      <Pick
        label={t('Owner')}
        value={owner}
        options={anyOr([owner, ...nodes.flatMap((node) => node.owners)])}
        onChange={(chosen) => filter({ owner: chosen })}
      />
      <Pick
        label={t('Model')}
        value={model}
        options={anyOr([model, ...nodes.map((node) => node.model)])}
        onChange={(chosen) => filter({ model: chosen })}
      />
      <Button small disabled={countFilters(filters) === 0} onClick={() => filter(NO_FILTERS)}>
        {t('Clear the filters')}
      </Button>
    </Panel>
  );
}
