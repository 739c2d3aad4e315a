import { Menu, type BrowserWindow, type MenuItemConstructorOptions } from 'electron';
import { MENU_ROLES, type NativeMenu, type NativeMenuItem } from '../../api/bridge';
import { sendEvent } from './calls';

const APP_MENU: MenuItemConstructorOptions[] = process.platform === 'darwin' ? [{ role: 'appMenu' }] : [];

/** Gives the function that shows the page's menus. Text also gets its own menu on a right click. */
export function createMenus(window: BrowserWindow): (menus: NativeMenu[]) => void {
  let items: MenuItemConstructorOptions[] = [];

  function toItem(item: NativeMenuItem): MenuItemConstructorOptions {
    if (item === 'separator') return { type: 'separator' };
    if ('role' in item) return { label: item.label, role: MENU_ROLES.find((role) => role === item.role) };
    return {
      id: item.command,
      label: item.label,
      enabled: item.enabled,
      // The page handles the keys itself, because only it knows whether the user is typing.
      accelerator: item.keys?.replace('mod', 'CommandOrControl'),
      registerAccelerator: false,
      click: () => sendEvent(window, { kind: 'command', id: item.command }),
    };
  }

  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    const roles = isEditable ? ['cut', 'copy', 'paste', 'selectAll'] : selectionText ? ['copy'] : [];
    const offered = items.filter(({ role = '' }) => roles.includes(role));
    if (offered.length > 0) Menu.buildFromTemplate(offered).popup({ window });
  });

  return (menus) => {
    const template = menus.map((menu) => ({ label: menu.label, submenu: menu.items.map(toItem) }));
    items = template.flatMap((menu) => menu.submenu);
    Menu.setApplicationMenu(Menu.buildFromTemplate([...APP_MENU, ...template]));
  };
}
