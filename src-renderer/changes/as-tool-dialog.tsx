import { useState, type ReactNode } from 'react';
import { useQuery } from '../state/use-query';
import { Field } from '../ui/controls';
import { splitList } from '../ui/format';
import { t } from '../ui/i18n';
import { ChangeDialog } from './change-dialog';

export function AsToolDialog({ agent, name }: { agent: string; name: string }): ReactNode {
  const [typed, setTyped] = useState<string>();
  const request = { kind: 'as-tool' as const, agent, inputs: typed === undefined ? undefined : splitList(typed) };
  const preview = useQuery('previewChange', [request]);
  const proposed = preview.data?.change.kind === 'as-tool' ? preview.data.change.inputs : undefined;

  return (
    <ChangeDialog
      title={t('Call {{name}} as a tool', { name })}
      description={t(
        'It keeps its own context and answers with a conclusion, evidence, actions and caveats. The main loop keeps the conversation.',
      )}
      request={request}
      preview={preview}
    >
      <Field
        label={t('Required inputs')}
        hint={t('What the main loop must pass on every call. Separate names with commas.')}
      >
        <input value={typed ?? proposed?.join(', ') ?? ''} onChange={(event) => setTyped(event.target.value)} />
      </Field>
    </ChangeDialog>
  );
}
