import { useEffect, useEffectEvent } from 'react';

const OWNS_ITS_KEYS = 'input, textarea, select, [role="dialog"], [role="menu"]';

/** Binds keys such as `n`, `arrowleft` or `mod+shift+z` while no field, dialog or menu has the focus. */
export function useKeys(bindings: Record<string, () => unknown>): void {
  const handle = useEffectEvent((event: KeyboardEvent) => {
    if (event.altKey || (event.target instanceof Element && event.target.closest(OWNS_ITS_KEYS))) return;
    const modifiers = `${event.ctrlKey || event.metaKey ? 'mod+' : ''}${event.shiftKey ? 'shift+' : ''}`;
    const binding = bindings[modifiers + event.key.toLowerCase()];
    if (!binding) return;
    event.preventDefault();
    binding();
  });

  useEffect(() => {
    const listener = (event: KeyboardEvent): void => handle(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);
}
