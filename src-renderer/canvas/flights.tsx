import { ViewportPortal } from '@xyflow/react';
import { useState, type CSSProperties, type ReactNode } from 'react';
import { centreOf, type Box } from './geometry';
import { standIn, type Scene } from './scene';

interface Flight {
  id: string;
  name: string;
  from: Box;
  to: Box;
}

/** Subagents that the next variant has folded fly into the main loop, and merged ones into what they became. */
function flightsBetween(earlier: Scene, later: Scene): Flight[] {
  if (later.variant.previousId !== earlier.variant.id) return [];
  const heirs = later.variant.nodes.filter(({ isNew, place }) => isNew && place.kind === 'agent');
  const to = heirs[0] && standIn(later, heirs[0].kind === 'skill' ? 'main' : heirs[0].id)?.box;
  const remaining = new Set(
    later.variant.nodes.flatMap(({ kind, path, name }) => (kind === 'agent' ? `${path}#${name}` : [])),
  );
  return earlier.variant.nodes.flatMap(({ id, kind, path, name }) => {
    const from = earlier.boxes.get(id);
    return from && to && kind === 'agent' && !remaining.has(`${path}#${name}`) ? { id, name, from, to } : [];
  });
}

export function Flights({ scene }: { scene: Scene }): ReactNode {
  const [shown, setShown] = useState({ scene, flights: [] as Flight[] });
  if (shown.scene !== scene) {
    const isSameVariant = shown.scene.variant.id === scene.variant.id;
    const isStill = matchMedia('(prefers-reduced-motion: reduce)').matches;
    setShown({ scene, flights: isStill ? [] : isSameVariant ? shown.flights : flightsBetween(shown.scene, scene) });
  }
  return (
    <ViewportPortal>
      {shown.flights.map(({ id, name, from, to }) => {
        const path = `${centreOf(to).x - centreOf(from).x}px ${centreOf(to).y - centreOf(from).y}px`;
        return (
          <div
            key={id}
            aria-hidden
            className="flight card"
            style={
              { left: from.x, top: from.y, width: from.width, height: from.height, '--path': path } as CSSProperties
            }
            onAnimationEnd={() => setShown((last) => ({ ...last, flights: [] }))}
          >
            <strong className="clip">{name}</strong>
          </div>
        );
      })}
    </ViewportPortal>
  );
}
