import { useReactFlow, useViewportStore } from '@xyflow/react';
import { Minus, PanelRight, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NodeView, StepView, VariantView } from '../../src-main/api/contract';
import { selectNodes, selectStep, useView } from '../state/view';
import { Button, IconButton, Segments } from '../ui/controls';
import { percent } from '../ui/format';
import { KINDS } from '../ui/kinds';
import { CARD, CATALOGUE_SIZE } from './layout';

const SIDES = [
  { value: 'before' as const, label: 'Before' },
  { value: 'after' as const, label: 'After' },
];

function searchName(node: NodeView): string {
  return `${node.name} (${[KINDS[node.kind].word, node.plugin].filter(Boolean).join(', ')})`;
}

function FindNode({ nodes }: { nodes: NodeView[] }): ReactNode {
  const { getNode, getViewport, setViewport } = useReactFlow();

  function reveal(found: NodeView | undefined): void {
    if (!found) return;
    selectNodes([found.id]);
    const viewport = getViewport();
    void setViewport({ ...viewport, y: (CARD.height - (getNode(found.id)?.position.y ?? 0)) * viewport.zoom });
  }

  return (
    <>
      <input
        type="search"
        list="node-names"
        className="canvas-search"
        aria-label="Find a node"
        placeholder={`Find among ${nodes.length} nodes`}
        onChange={({ target }) => reveal(nodes.find((node) => searchName(node) === target.value))}
        onKeyDown={({ key, currentTarget }) =>
          key === 'Enter' &&
          reveal(nodes.find((node) => searchName(node).toLowerCase().includes(currentTarget.value.toLowerCase())))
        }
      />
      <datalist id="node-names">
        {nodes.map((node) => (
          <option key={node.id}>{searchName(node)}</option>
        ))}
      </datalist>
    </>
  );
}

interface ToolbarProps {
  variant: VariantView | undefined;
  previous: StepView | undefined;
  isEditable: boolean;
  onFit: () => void;
}

export function CanvasToolbar({ variant, previous, isEditable, onFit }: ToolbarProps): ReactNode {
  const { zoomIn, zoomOut } = useReactFlow();
  const zoom = useViewportStore(({ transform }) => transform[2]);
  const side = useView((view) => view.side);
  const showsInspector = useView((view) => view.showsInspector);

  return (
    <div className="bar canvas-toolbar">
      {previous && (
        <Segments label="Side" options={SIDES} value={side} onChange={(chosen) => useView.setState({ side: chosen })} />
      )}
      <span className="secondary clip grow">
        {previous && (
          <>
            {side === 'after' ? 'Compared with' : 'Showing'} <b>{previous.title}</b>
          </>
        )}
      </span>
      {!isEditable && (
        <Button look="link" onClick={() => selectStep(null)}>
          Go to the newest
        </Button>
      )}
      {variant && variant.nodes.length > CATALOGUE_SIZE ? (
        <FindNode nodes={variant.nodes} />
      ) : (
        isEditable && <span className="secondary wide-only">Drop a card on another card to merge them</span>
      )}
      <div className="canvas-zoom">
        <IconButton small icon={Minus} label="Zoom out" onClick={() => zoomOut()} />
        <button type="button" title="Fit to the window" onClick={onFit}>
          {percent(zoom)}
        </button>
        <IconButton small icon={Plus} label="Zoom in" onClick={() => zoomIn()} />
      </div>
      <IconButton
        icon={PanelRight}
        label={showsInspector ? 'Hide the inspector' : 'Show the inspector'}
        onClick={() => useView.setState({ showsInspector: !showsInspector })}
      />
    </div>
  );
}
