import { useState, type ReactNode } from 'react';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';

const PAGE = 60;

/** A ranked list is read from the top, so the rest of a long one waits behind a button. */
export function useFirstFew<Item>(items: readonly Item[]): [shown: Item[], more: ReactNode] {
  const [limit, setLimit] = useState(PAGE);
  const more = items.length > limit && (
    <p className="padded">
      <Button onClick={() => setLimit(2 * limit)}>
        {t('Show more of the other {{count}}', { count: items.length - limit })}
      </Button>
    </p>
  );
  return [items.slice(0, limit), more];
}
