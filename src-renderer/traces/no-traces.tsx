import type { ReactNode } from 'react';
import { showScreen } from '../state/view';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { Empty } from '../ui/notes';

export function NoTraces(): ReactNode {
  return (
    <Empty
      title={t('There are no traces yet')}
      text={t('Each run of a task leaves one, and so does each imported conversation.')}
    >
      <Button look="primary" onClick={() => showScreen('evals')}>
        {t('Go to evals')}
      </Button>
      <Button onClick={() => showScreen('traffic')}>{t('Go to traffic')}</Button>
    </Empty>
  );
}
