import './menu.css';
import { ContextMenu as RadixContext, DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import { Keys } from './keys';

export interface MenuItem {
  label: string;
  onSelect: () => unknown;
  disabled?: boolean;
  /** The shortcut to show beside it. */
  keys?: string;
}

interface MenuProps {
  /** Items that are false are left out. */
  items: (MenuItem | 'separator' | false)[];
  children: ReactNode;
}

function Items({
  items,
  kit,
}: Pick<MenuProps, 'items'> & { kit: typeof DropdownMenu | typeof RadixContext }): ReactNode {
  return items.map((item, index) =>
    item === 'separator' ? (
      <kit.Separator key={index} />
    ) : (
      item && (
        <kit.Item key={index} className="row" disabled={item.disabled} onSelect={item.onSelect}>
          <span className="clip grow">{item.label}</span>
          {item.keys && <Keys keys={item.keys} />}
        </kit.Item>
      )
    ),
  );
}

/** The child is the button that opens it. */
export function Menu({ items, children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu card" align="start" sideOffset={4} collisionPadding={8}>
          <Items items={items} kit={DropdownMenu} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** Opens on a right click in its one child element, or on the Menu key while the focus is there. */
export function ContextMenu({ items, children }: MenuProps): ReactNode {
  return (
    <RadixContext.Root modal={false}>
      <RadixContext.Trigger asChild>{children}</RadixContext.Trigger>
      <RadixContext.Portal>
        <RadixContext.Content className="menu card" collisionPadding={8}>
          <Items items={items} kit={RadixContext} />
        </RadixContext.Content>
      </RadixContext.Portal>
    </RadixContext.Root>
  );
}
