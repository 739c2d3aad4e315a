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

/** Draws a command's keys, such as `mod+k` or `g c`. */
export function Keys({ keys }: { keys: string }): ReactNode {
  return (
    <span className="keys">
      {keys.split(/(?<=\w)\+| /).map((key, index) => (
        <kbd key={index}>{NAMES[key] ?? key.charAt(0).toUpperCase() + key.slice(1)}</kbd>
      ))}
    </span>
  );
}
