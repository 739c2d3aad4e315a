import './menu.css';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';

export interface MenuItem {
  label: string;
  onSelect: () => unknown;
  disabled?: boolean;
}

/** The child is the button that opens it. Items that are false are left out. */
export function Menu({ items, children }: { items: (MenuItem | false)[]; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu card" align="start" sideOffset={4} collisionPadding={8}>
          {items.map(
            (item) =>
              item && (
                <DropdownMenu.Item key={item.label} className="clip" disabled={item.disabled} onSelect={item.onSelect}>
                  {item.label}
                </DropdownMenu.Item>
              ),
          )}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
