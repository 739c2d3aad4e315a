import './palette.css';
import { Command as List } from 'cmdk';
import { Dialog as Radix } from 'radix-ui';
import { useEffect, useState, type ReactNode } from 'react';
import { currentCommands, keysOf, runCommand, watchCommands, type Command } from '../state/commands';
import { closeDialog } from '../state/view';
import { t } from '../ui/i18n';
import { Keys } from '../ui/keys';
import { useReturnFocus } from '../ui/use-return-focus';
import { byGroup, rankCommands } from './rank-commands';

function Item({ command }: { command: Command }): ReactNode {
  const [keys] = keysOf(command);
  function choose(): void {
    closeDialog();
    // Once the palette has let go of the focus, so that the command can move it.
    setTimeout(() => runCommand(command));
  }
  return (
    <List.Item className="row" value={command.id} onSelect={choose}>
      <span className="clip grow">{command.title}</span>
      {keys && <Keys keys={keys} />}
    </List.Item>
  );
}

export function Palette(): ReactNode {
  const [commands, setCommands] = useState(currentCommands);
  // Some, such as one for each node, are fetched only once the palette is open.
  useEffect(() => watchCommands(() => setCommands(currentCommands())), []);
  const [search, setSearch] = useState('');
  const returnFocus = useReturnFocus();
  return (
    <Radix.Root open onOpenChange={closeDialog}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-overlay" />
        <Radix.Content className="dialog card palette" aria-describedby={undefined} onCloseAutoFocus={returnFocus}>
          <Radix.Title hidden>{t('Command palette')}</Radix.Title>
          <List label={t('Command palette')} shouldFilter={false} vimBindings={false} loop>
            <List.Input value={search} onValueChange={setSearch} placeholder={t('Type a command or a name…')} />
            <List.List label={t('Commands')}>
              {byGroup(rankCommands(commands, search)).map(([group, members]) => (
                <List.Group key={group} heading={group}>
                  {members.map((command) => (
                    <Item key={command.id} command={command} />
                  ))}
                </List.Group>
              ))}
            </List.List>
            <List.Empty className="padded muted">{t('Nothing matches. Try fewer words.')}</List.Empty>
          </List>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
