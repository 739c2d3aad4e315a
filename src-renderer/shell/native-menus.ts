import type { NativeMenu, NativeMenuItem } from '../../src-main/api/bridge';
import { api } from '../state/api';
import { currentCommands, keysOf, watchCommands } from '../state/commands';
import { t } from '../ui/i18n';

const SETTLE_MS = 100;

function describeMenus(): NativeMenu[] {
  const commands = currentCommands().filter((command) => command.only !== 'search');
  const items = (ids: RegExp): NativeMenuItem[] =>
    commands
      .filter(({ id }) => ids.test(id))
      .map((command) => ({
        label: command.title,
        command: command.id,
        keys: keysOf(command).find((keys) => keys.startsWith('mod+')),
        enabled: !command.disabled,
      }));
  const menus: NativeMenu[] = [
    {
      label: t('File'),
      items: [
        ...items(/^window\.(open|sample)$/),
        ...items(/^project\./),
        'separator',
        ...items(/^window\.settings$/),
        'separator',
        { label: t('Quit'), role: 'quit' },
      ],
    },
    {
      label: t('Edit'),
      items: [
        { label: t('Undo'), role: 'undo' },
        { label: t('Redo'), role: 'redo' },
        'separator',
        { label: t('Cut'), role: 'cut' },
        { label: t('Copy'), role: 'copy' },
        { label: t('Paste'), role: 'paste' },
        { label: t('Select all'), role: 'selectAll' },
      ],
    },
    { label: t('Plan'), items: items(/^plan\./) },
    { label: t('Go to'), items: items(/^go\./) },
    {
      label: t('Window'),
      items: [
        { label: t('Actual size'), role: 'resetZoom' },
        { label: t('Larger text'), role: 'zoomIn' },
        { label: t('Smaller text'), role: 'zoomOut' },
        'separator',
        { label: t('Full screen'), role: 'togglefullscreen' },
        { label: t('Minimise'), role: 'minimize' },
        { label: t('Close'), role: 'close' },
      ],
    },
    { label: t('Help'), items: items(/^window\.(palette|shortcuts)$/) },
  ];
  return menus.filter((menu) => menu.items.length > 0);
}

/** Keeps the native menus in step with the commands on offer. */
export function followWithNativeMenus(): void {
  let shown = '';
  let timer: ReturnType<typeof setTimeout> | undefined;
  watchCommands(() => {
    timer ??= setTimeout(() => {
      timer = undefined;
      const menus = describeMenus();
      const text = JSON.stringify(menus);
      if (text !== shown) void api.setMenus(menus);
      shown = text;
    }, SETTLE_MS);
  });
}
