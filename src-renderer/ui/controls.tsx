import './controls.css';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'accent' | 'quiet' | 'link';
  small?: boolean;
  icon?: LucideIcon;
}

export function Button({
  look = 'plain',
  small,
  icon: Icon,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button button-${look} ${className}`} data-small={small} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, className = '', ...rest }: ButtonProps & { label: string }): ReactNode {
  return <Button look="quiet" className={`button-icon ${className}`} aria-label={label} title={label} {...rest} />;
}

interface SegmentsProps<Value> {
  label: string;
  options: { value: Value; label: string }[];
  value: Value;
  onChange: (value: Value) => void;
  look?: 'segments' | 'tabs';
}

/** A few choices, of which one is on. */
export function Segments<Value extends string>({
  label,
  options,
  value,
  onChange,
  look = 'segments',
}: SegmentsProps<Value>): ReactNode {
  return (
    <nav className={look} aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </nav>
  );
}

export function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <div className="field">
      <label>
        <b>{label}</b>
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

interface ChoiceProps {
  label: string;
  hint?: string;
  /** Names a set of radio buttons. Without it the choice is a checkbox. */
  group?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Choice({ label, hint, group, checked, onChange }: ChoiceProps): ReactNode {
  return (
    <label className="choice">
      <input
        type={group ? 'radio' : 'checkbox'}
        name={group}
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span>
        <b>{label}</b> {hint && <span className="secondary">{hint}</span>}
      </span>
    </label>
  );
}

export function Meter({ share, accent }: { share: number; accent?: boolean }): ReactNode {
  return (
    <span className="meter" data-accent={accent}>
      <span style={{ width: `${Math.min(1, share) * 100}%` }} />
    </span>
  );
}
