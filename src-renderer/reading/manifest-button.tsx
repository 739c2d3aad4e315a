import { useState, type ReactNode } from 'react';
import { useQuery } from '../state/use-query';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { ManifestDialog } from './manifest-dialog';

/** Opens the helper that fills in `loopfold.yaml`. */
export function ManifestButton(): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const hasManifest = useQuery('getLoadReport', []).data?.hasManifest;
  return (
    <>
      <Button onClick={() => setIsOpen(true)}>
        {hasManifest ? t('Edit the manifest…') : t('Describe your own program…')}
      </Button>
      {isOpen && <ManifestDialog onClose={() => setIsOpen(false)} />}
    </>
  );
}
