import { useState, type ReactNode } from 'react';
import type { Rule } from '../../src-main/core/changes/change';
import { api } from '../state/api';
import { alterPlan } from '../state/plan-actions';
import { Field } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';

export function RuleDialog({ variant, lineId, rule }: { variant: string; lineId: string; rule: Rule }): ReactNode {
  const [text, setText] = useState(rule.text);
  return (
    <Dialog
      title={t('Write the rule')}
      description={t('The boundary used to enforce this. Now it has to be written down.')}
      submit={{
        label: t('Add to plan'),
        disabled: !text.trim(),
        action: () => alterPlan(() => api.writeRule(variant, lineId, text)),
      }}
    >
      <Field label={t('Rule')} hint={t('It goes into {{path}}, where the model sees it in time.', { path: rule.path })}>
        <textarea value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
    </Dialog>
  );
}
