import type { ReactNode } from 'react';

const IS_MAC = navigator.platform.startsWith('Mac');
const NAMES: Record<string, string> = {
  mod: IS_MAC ? '⌘' : 'Ctrl',
  alt: IS_MAC ? '⌥' : 'Alt',
  arrowleft: '←',
  arrowright: '→',
  arrowup: '↑',
  arrowdown: '↓',
  escape: 'Esc',
};

/** Draws a command's keys, such as `mod+k` or `g c`. As a hint, they stay out of their control's name. */
export function Keys({ keys, isHint = true }: { keys: string; isHint?: boolean }): ReactNode {
  return (
    <span className="keys" aria-hidden={isHint}>
      {keys.split(/(?<=\w)\+| /).map((key, index) => (
        <kbd key={index}>{NAMES[key] ?? key.charAt(0).toUpperCase() + key.slice(1)}</kbd>
      ))}
    </span>
  );
}
