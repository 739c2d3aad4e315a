import { useState, type MouseEvent, type ReactNode } from 'react';
import { runCommand } from '../state/commands';
import { selectNodes, useView } from '../state/view';
import { t } from '../ui/i18n';
import { ContextMenu, type MenuItem } from '../ui/menu';
import {
  moveCommands,
  selectionCommands,
  useGraphCommands,
  type CanvasCommand,
  type CanvasFacts,
} from './canvas-commands';
import { setOpen } from './canvas-state';
import { idAt } from './drag';
import { nodeActions } from './node-actions';

export function asItems(commands: CanvasCommand[]): MenuItem[] {
  return commands
    .filter(({ disabled }) => !disabled)
    .map((command) => ({
      label: command.title,
      keys: command.keys,
      onSelect: () => runCommand({ ...command, group: '' }),
    }));
}

/** One menu for the whole pane, which lists what can be done with the card, group or empty canvas under the pointer. */
export function CanvasMenu({ facts, children }: { facts: CanvasFacts; children: ReactNode }): ReactNode {
  const { scene, selected, isEditable } = facts;
  const [id, setId] = useState('');
  const graphCommands = useGraphCommands(facts);
  const frame = scene.frames.find((group) => group.id === id);

  function aim({ target }: MouseEvent): void {
    const under = idAt(target);
    setId(under);
    if (scene.boxes.has(under) && !useView.getState().nodeIds.includes(under)) selectNodes([under]);
  }

  const groupCommands: CanvasCommand[] = frame
    ? [
        {
          id: 'toggle',
          title: frame.isOpen ? t('Collapse this group') : t('Expand this group'),
          run: () => setOpen(id, !frame.isOpen),
        },
        {
          id: 'select',
          title: t('Select its subagents'),
          run: () => selectNodes(frame.memberIds.filter((member) => scene.nodes.get(member)?.kind === 'agent')),
        },
      ]
    : [];
  const sections = scene.boxes.has(id)
    ? [isEditable ? nodeActions(selected) : [], selectionCommands(facts), moveCommands(facts)]
    : [groupCommands, selectionCommands({ scene, selected: [] }), graphCommands];
  const own = sections.map(asItems).filter(({ length }) => length > 0);
  const items = (own.length > 0 ? own : [asItems(graphCommands)]).flatMap((section) => [
    'separator' as const,
    ...section,
  ]);

  return (
    <ContextMenu items={items.slice(1)}>
      <div className="canvas-stage" onContextMenuCapture={aim}>
        {children}
      </div>
    </ContextMenu>
  );
}
