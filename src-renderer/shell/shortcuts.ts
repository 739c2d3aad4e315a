import { currentCommands, keysOf, runCommand, type Command } from '../state/commands';

const SEQUENCE_MS = 1500;
const MODIFIERS = new Set(['Shift', 'Control', 'Meta', 'Alt']);
const FIELD = 'input:not([type="checkbox"], [type="radio"]), textarea, select, [contenteditable="true"]';
const OVERLAY = '[role="dialog"], [role="menu"]';
/** Keys that a focused control needs for itself. */
const CONTROL_KEYS: [control: string, keys: RegExp][] = [
  ['button, a, summary, input', /^(enter|space)$/],
  ['input, [role="separator"], [role="slider"]', /^(arrow|home|end)/],
  ['.scroll[tabindex]:not([role]), pre[tabindex]', /^(arrowup|arrowdown|page|home|end|space)/],
];

type Press = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>;

export function strokeOf({ key, ctrlKey, metaKey, shiftKey, altKey }: Press): string {
  const name = key === ' ' ? 'space' : key.toLowerCase();
  // Which signs need Shift depends on the keyboard, so `?` is `?` however it was typed.
  const isSign = name.length === 1 && name === key.toUpperCase();
  return [(ctrlKey || metaKey) && 'mod', altKey && 'alt', shiftKey && !isSign && 'shift', name]
    .filter(Boolean)
    .join('+');
}

export function listenForShortcuts(): void {
  let previous = { stroke: '', at: 0 };
  window.addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing || MODIFIERS.has(event.key)) return;
    const target = event.target instanceof Element ? event.target : document.body;
    const stroke = strokeOf(event);
    if (document.querySelector(OVERLAY)) return;
    if (CONTROL_KEYS.some(([control, keys]) => keys.test(stroke) && target.matches(control))) return;

    const isTyping = target.closest(FIELD) !== null;
    const commands = currentCommands().filter((command) => !command.disabled && (!isTyping || command.inFields));
    const find = (keys: string): Command | undefined => commands.find((command) => keysOf(command).includes(keys));
    const sequence = event.timeStamp - previous.at < SEQUENCE_MS ? find(`${previous.stroke} ${stroke}`) : undefined;
    const command = sequence ?? find(stroke);
    previous = { stroke: command || isTyping ? '' : stroke, at: event.timeStamp };
    if (!command) return;
    event.preventDefault();
    runCommand(command);
  });
}
