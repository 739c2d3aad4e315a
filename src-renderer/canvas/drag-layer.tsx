import './drag.css';
import { useViewportStore } from '@xyflow/react';
import { useEffect, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { Badge } from '../ui/badge';
import { setOpen } from './canvas-state';
import { useDrag, usePointer } from './drag';
import { DropNote } from './drop-preview';
import { DropZones } from './drop-zones';
import { NodeCard } from './node-card';
import type { Scene } from './scene';

/** Where the main loop's zones lie. When that is out of view, or too small to aim at, a copy of them is docked. */
const ZONES = { top: 170, bottom: 230, halfWidth: 120, smallestZoom: 0.35 };
const OPEN_GROUP_MS = 600;
const NOTE_ROOM = { width: 300, height: 220 };
const GRIP_INSET = 14;

function Follower({ children }: { children: ReactNode }): ReactNode {
  const { x, y } = usePointer();
  return (
    <div
      className="drag-follower"
      data-near-right={x > innerWidth - NOTE_ROOM.width}
      data-near-bottom={y > innerHeight - NOTE_ROOM.height}
      style={{ transform: `translate(${x}px, ${y}px)` }}
    >
      {children}
    </div>
  );
}

function Marquee(): ReactNode {
  const box = usePointer(({ marquee }) => marquee);
  return box && <div className="marquee" style={{ left: box.x, top: box.y, width: box.width, height: box.height }} />;
}

function Carried({ scene }: { scene: Scene }): ReactNode {
  const nodes = useDrag((drag) => drag.nodes);
  const grip = useDrag((drag) => drag.grip);
  const target = useDrag((drag) => drag.target);
  const zoom = useViewportStore(({ transform }) => transform[2]);
  const areZonesHidden = useViewportStore(
    ({ transform: [x, y, scale], width, height }) =>
      scale < ZONES.smallestZoom ||
      y + ZONES.top * scale < 0 ||
      y + ZONES.bottom * scale > height ||
      Math.abs(x - width / 2) > width / 2 - ZONES.halfWidth * scale,
  );
  const closedGroup = scene.frames.find(({ id }) => id === target)?.id;

  useEffect(() => {
    if (!closedGroup) return;
    const timer = setTimeout(() => setOpen(closedGroup, true), OPEN_GROUP_MS);
    return () => clearTimeout(timer);
  }, [closedGroup]);

  const node = nodes[0];
  const box = node && scene.boxes.get(node.id);
  if (!box) return null;
  // Over a target the card steps aside, so as not to hide it.
  const { x, y } = target ? { x: box.width - GRIP_INSET, y: -GRIP_INSET } : grip;
  const style = { width: box.width, height: box.height, scale: zoom, translate: `${-x * zoom}px ${-y * zoom}px` };
  return (
    <>
      {areZonesHidden && node.kind === 'agent' && (
        <div className="drop-dock card">
          <DropZones />
        </div>
      )}
      {createPortal(
        <Follower>
          <div inert className={`node card node-dragged ${node.kind === 'server' ? 'node-server' : ''}`} style={style}>
            <NodeCard node={node} heat={undefined} source={scene.variant.source} stale={scene.variant.stale} />
            {nodes.length > 1 && <Badge tone="accent">+{nodes.length - 1}</Badge>}
          </div>
          <DropNote />
        </Follower>,
        document.body,
      )}
    </>
  );
}

export function DragLayer({ scene }: { scene: Scene }): ReactNode {
  const isDragging = useDrag(({ nodes }) => nodes.length > 0);
  return isDragging ? <Carried scene={scene} /> : <Marquee />;
}
