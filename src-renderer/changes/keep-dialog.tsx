import { useState, type ReactNode } from 'react';
import type { KeepReason } from '../../src-main/core/changes/change';
import { addChange } from '../state/plan-actions';
import { Choice, Field } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';

export const KEEP_REASONS: Record<KeepReason, { label: string; hint: string }> = {
  'context-bloat': { label: t('Context bloat'), hint: t('What it reads has been measured to harm the main loop.') },
  'parallel-work': {
    label: t('Parallel work'),
    hint: t('It works independently, and its context can be thrown away.'),
  },
  'tool-confusion': {
    label: t('Tool confusion'),
    hint: t('Its tools or instructions have been measured to conflict with others.'),
  },
};

export function KeepDialog({ agent, name }: { agent: string; name: string }): ReactNode {
  const [reason, setReason] = useState<KeepReason>();
  const [evidence, setEvidence] = useState('');
  return (
    <Dialog
      title={t('Keep {{name}}', { name })}
      description={t('A subagent earns its own context for one of three reasons.')}
      submit={{
        label: t('Add to plan'),
        disabled: !reason,
        action: () => reason && addChange({ kind: 'keep', agent, reason, evidence: evidence.trim() || undefined }),
      }}
    >
      {Object.entries(KEEP_REASONS).map(([value, words]) => (
        <Choice
          key={value}
          group="reason"
          {...words}
          checked={value === reason}
          onChange={() => setReason(value as KeepReason)}
        />
      ))}
      <Field label={t('Evidence')} hint={t('What was measured, so that a reviewer can check it.')}>
        <textarea value={evidence} onChange={(event) => setEvidence(event.target.value)} />
      </Field>
    </Dialog>
  );
}
