import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import type { NodeView } from '../../src-main/api/contract';
import { t } from '../ui/i18n';
import { KINDS } from '../ui/kinds';
import { SEARCH_ID } from './canvas-commands';
import { reveal, useCanvas } from './canvas-state';
import { nodeTitle, subtitle } from './node-words';

const MOST_LISTED = 40;

function leaveOnEscape({ key, currentTarget }: KeyboardEvent<HTMLInputElement>): void {
  if (key !== 'Escape') return;
  useCanvas.setState({ query: '' });
  currentTarget.blur();
}

export function NodeSearch({ found }: { found: NodeView[] }): ReactNode {
  const query = useCanvas((canvas) => canvas.query);
  const [hasFocus, setHasFocus] = useState(false);
  const isListing = hasFocus && query.trim() !== '';

  function choose(node: NodeView): void {
    useCanvas.setState({ query: '' });
    reveal(node.id);
  }

  return (
    <Command
      id={SEARCH_ID}
      className="canvas-search"
      label={t('Find a node')}
      shouldFilter={false}
      vimBindings={false}
      loop
    >
      <Search />
      <Command.Input
        placeholder={t('Find')}
        value={query}
        onValueChange={(typed) => useCanvas.setState({ query: typed })}
        onFocus={() => setHasFocus(true)}
        onBlur={() => setHasFocus(false)}
        onKeyDown={leaveOnEscape}
      />
      {/* A press in the list must not take the focus, which would close it before the click. */}
      <div className="canvas-found card" hidden={!isListing} onMouseDown={(event) => event.preventDefault()}>
        <Command.List label={t('Nodes found')} hidden={found.length === 0}>
          {found.slice(0, MOST_LISTED).map((node) => {
            const { icon: Icon } = KINDS[node.kind];
            return (
              <Command.Item key={node.id} value={node.id} className="row" onSelect={() => choose(node)}>
                <Icon />
                <b className="clip">{nodeTitle(node)}</b>
                <small className="clip grow">{subtitle(node)}</small>
              </Command.Item>
            );
          })}
        </Command.List>
        <output className="caption">
          {found.length === 0
            ? t('Nothing found. Try a name, tool, owner or plugin.')
            : t('{{count}} found', { count: found.length })}
        </output>
      </div>
    </Command>
  );
}
