import { useViewportStore } from '@xyflow/react';
import { useEffect, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { NodeView, VariantView } from '../../src-main/api/contract';
import { useQuery } from '../state/use-query';
import { count } from '../ui/format';
import { cancelDrag, changeFor, useDrag } from './drag';
import { DropZones } from './drop-zones';
import { CARD } from './layout';
import { NodeCard } from './node-card';

/** Once the main loop's zones have scrolled this far up, a copy of them is docked in view. */
const ZONES_TOP = 170;

function DropPreview({ node }: { node: NodeView }): ReactNode {
  const change = changeFor(
    node,
    useDrag((drag) => drag.target),
  );
  const { data: preview, problem, isCurrent } = useQuery('previewChange', change && [change]);
  if (problem) return <p className="drop-preview card worse">{problem.message}</p>;
  if (!preview || !isCurrent) return null;
  const lost = preview.boundary.filter((line) => line.status === 'lost').length;
  return (
    <div className="drop-preview card">
      <b>{preview.title}</b>
      {preview.toolsGained.length > 0 && (
        <p className="muted">The main loop gains {count(preview.toolsGained.length, 'tool')}</p>
      )}
      {lost > 0 && <p className="worse">↓ {count(lost, 'guarantee')} lost</p>}
    </div>
  );
}

function Follower({ children }: { children: ReactNode }): ReactNode {
  const transform = useDrag(({ x, y }) => `translate(${x}px, ${y}px)`);
  return (
    <div className="drag-follower" style={{ transform }}>
      {children}
    </div>
  );
}

export function DragLayer({ variant }: { variant: VariantView }): ReactNode {
  const node = useDrag((drag) => drag.node);
  const areZonesHidden = useViewportStore(({ transform: [, y, zoom] }) => y + ZONES_TOP * zoom < 0);

  useEffect(() => {
    // On the way down, since the dragged node has the focus and may keep the key to itself.
    const cancelOnEscape = (event: KeyboardEvent): unknown => event.key === 'Escape' && cancelDrag();
    window.addEventListener('keydown', cancelOnEscape, true);
    return () => window.removeEventListener('keydown', cancelOnEscape, true);
  }, []);

  if (!node) return null;
  return (
    <>
      {areZonesHidden && (
        <div className="drop-dock card">
          <DropZones />
        </div>
      )}
      {createPortal(
        <Follower>
          <div className="node card node-dragged" style={CARD}>
            <NodeCard node={node} variant={variant} />
          </div>
          <DropPreview node={node} />
        </Follower>,
        document.body,
      )}
    </>
  );
}
