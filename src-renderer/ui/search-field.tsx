import { Search } from 'lucide-react';
import { useRef, type KeyboardEvent, type ReactNode } from 'react';
import { useCommands, type Command } from '../state/commands';

interface SearchFieldProps {
  /** The command that puts the focus here. */
  command: Pick<Command, 'id' | 'group' | 'keys'>;
  autoFocus?: boolean;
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
export function SearchField({
  command,
  autoFocus,
  label,
  value,
  onChange,
  onEnter,
  onDown,
  note,
}: SearchFieldProps): ReactNode {
  const ref = useRef<HTMLInputElement>(null);
  useCommands([{ ...command, title: label, run: () => ref.current?.select() }]);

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
        autoFocus={autoFocus}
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
