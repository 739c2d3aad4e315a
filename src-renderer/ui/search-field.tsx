import { Search } from 'lucide-react';
import type { KeyboardEvent, ReactNode, Ref } from 'react';

interface SearchFieldProps {
  ref?: Ref<HTMLInputElement>;
  label: string;
  value: string;
  onChange: (value: string) => void;
  onEnter?: (withShift: boolean) => void;
  /** Takes the Down arrow, to go on into the results. */
  onDown?: () => void;
  /** Such as a count of matches. */
  note?: string;
}

/** Esc lets go of the focus, so that the screen's own keys work again. */
export function SearchField({ ref, label, value, onChange, onEnter, onDown, note }: SearchFieldProps): ReactNode {
  function press(event: KeyboardEvent<HTMLInputElement>): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') onEnter?.(event.shiftKey);
    else if (event.key === 'ArrowDown') onDown?.();
    else if (event.key === 'Escape') event.currentTarget.blur();
    else return;
    event.preventDefault();
  }
  return (
    <label className="search-box">
      <Search />
      <input
        ref={ref}
        role="searchbox"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={press}
      />
      {note && <small>{note}</small>}
    </label>
  );
}
