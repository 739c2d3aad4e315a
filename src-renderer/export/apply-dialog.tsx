import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { ApplyPreview, ApplyResult } from '../../src-main/api/contract';
import { api } from '../state/api';
import { alterPlan } from '../state/plan-actions';
import { useAction } from '../state/use-action';
import { useView } from '../state/view';
import { Dialog } from '../ui/dialog';
import { FileDiffs } from '../ui/diff';
import { t } from '../ui/i18n';
import { ProblemNote, Warnings } from '../ui/notes';

export function announce(deed: 'wrote' | 'restored', { files: { length: count }, notes }: ApplyResult): void {
  const done =
    deed === 'wrote'
      ? t('Wrote {{count}} files.', { count, defaultValue_one: 'Wrote 1 file.' })
      : t('Restored {{count}} files.', { count, defaultValue_one: 'Restored 1 file.' });
  useView.setState({ notice: [done, ...notes].join('\n') });
}

export function ApplyDialog(): ReactNode {
  // Read once, so that the yes is to the diff that the user saw even if files change meanwhile.
  const [preview, setPreview] = useState<ApplyPreview>();
  const { perform, problem } = useAction();
  const load = useEffectEvent(() => perform(async () => setPreview(await api.previewApply())));
  useEffect(() => void load(), []);

  return (
    <Dialog
      wide
      title={t('Apply the plan')}
      description={t('These edits are written to the project’s folder, all or none. Undo apply restores every byte.')}
      submit={{
        label: t('Write {{count}} files', { count: preview?.edits.length ?? 0, defaultValue_one: 'Write 1 file' }),
        disabled: !preview?.edits.length,
        action: () => preview && alterPlan(async () => announce('wrote', await api.apply(preview.fingerprint))),
      }}
    >
      <ProblemNote problem={problem} />
      {preview && (
        <>
          <Warnings texts={preview.warnings} />
          <FileDiffs edits={preview.edits} />
        </>
      )}
    </Dialog>
  );
}
