import { useState, type ReactNode } from 'react';
import type { KeepReason } from '../../src-main/core/changes/change';
import { addChange } from '../state/plan-actions';
import { Choice, Field } from '../ui/controls';
import { Dialog } from '../ui/dialog';

export const KEEP_REASONS: Record<KeepReason, { label: string; hint: string }> = {
  'context-bloat': { label: 'Context bloat', hint: 'What it reads has been measured to harm the main loop.' },
  'parallel-work': { label: 'Parallel work', hint: 'It works independently, and its context can be thrown away.' },
  'tool-confusion': {
    label: 'Tool confusion',
    hint: 'Its tools or instructions have been measured to conflict with others.',
  },
};

export function KeepDialog({ agent, name }: { agent: string; name: string }): ReactNode {
  const [reason, setReason] = useState<KeepReason>();
  const [evidence, setEvidence] = useState('');
  return (
    <Dialog
      title={`Keep ${name}`}
      description="A subagent earns its own context for one of three reasons."
      submit={{
        label: 'Add to plan',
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
      <Field label="Evidence" hint="What was measured, so that a reviewer can check it.">
        <textarea value={evidence} onChange={(event) => setEvidence(event.target.value)} />
      </Field>
    </Dialog>
  );
}
