import './palette.css';
import { useState, type ReactNode } from 'react';
import { currentCommands, keysOf } from '../state/commands';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';
import { Keys } from '../ui/keys';
import { byGroup } from './rank-commands';

export function ShortcutsSheet(): ReactNode {
  const [commands] = useState(() =>
    currentCommands().filter((command) => command.keys && command.title && !(command.disabled && command.only)),
  );
  return (
    <Dialog wide title={t('Keyboard shortcuts')} description={t('For this screen, and for the whole window.')}>
      <div className="shortcuts" tabIndex={0}>
        {byGroup(commands).map(([group, members]) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl className="facts">
              {members.map((command) => (
                <div key={command.id}>
                  <dt>{command.title}</dt>
                  <dd>
                    <Keys keys={keysOf(command)[0]!} isHint={false} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
