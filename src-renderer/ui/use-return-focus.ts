import { useState } from 'react';

/** Radix gives the focus back to a dialog's trigger. Ours open from anywhere, so it goes back to where it was. */
export function useReturnFocus(): (event: Event) => void {
  const [opener] = useState(document.activeElement);
  return (event) => {
    event.preventDefault();
    if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
  };
}
