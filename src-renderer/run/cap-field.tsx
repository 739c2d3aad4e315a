import type { ReactNode } from 'react';
import type { RunOptions } from '../../src-main/api/contract';
import { Field } from '../ui/controls';
import { t } from '../ui/i18n';

export type Caps = Pick<RunOptions, 'maxCostUsd' | 'maxTokens'>;

interface CapFieldProps {
  estimate: { costUsd: number | null; maxCostUsd: number; maxTokens?: number | null };
  onChange: (caps: Caps) => void;
}

/** The hard cap: in dollars, or in tokens where the cost is unknown. */
export function CapField({ estimate, onChange }: CapFieldProps): ReactNode {
  if (estimate.costUsd === null)
    return (
      <Field
        key="tokens"
        label={t('Token cap')}
        hint={t('With no price, tokens are the limit. The run stops before it would pass this.')}
      >
        <input
          type="number"
          required
          min={1}
          defaultValue={estimate.maxTokens ?? ''}
          onChange={(event) => onChange({ maxTokens: event.target.valueAsNumber })}
        />
      </Field>
    );
  return (
    <Field
      key="dollars"
      label={t('Cap in dollars')}
      hint={t('The run stops before it would pass this, and keeps what finished.')}
    >
      <input
        type="number"
        required
        min={0.01}
        step="any"
        defaultValue={estimate.maxCostUsd}
        onChange={(event) => onChange({ maxCostUsd: event.target.valueAsNumber })}
      />
    </Field>
  );
}
