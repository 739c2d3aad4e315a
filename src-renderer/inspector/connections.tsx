import { ArrowLeft, ArrowLeftRight, ArrowRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { EdgeView, NodeView, VariantView } from '../../src-main/api/contract';
import { reveal } from '../canvas/canvas-state';
import { isSharedData, sightings } from '../canvas/links';
import { nodeTitle } from '../canvas/node-words';
import { Button } from '../ui/controls';
import { location } from '../ui/format';
import { t } from '../ui/i18n';

const FIRST_SHOWN = 8;
const MOST_EVIDENCE = 3;

/** As the edge's start would say it, and as its end would. */
const RELATIONS: Record<EdgeView['kind'], [string, string]> = {
  calls: [t('Calls'), t('Called by')],
  offers: [t('Can call'), t('Can be called by')],
  mentions: [t('Mentions'), t('Mentioned by')],
  loads: [t('Loads'), t('Loaded by')],
  uses: [t('Uses'), t('Used by')],
  follows: [t('Runs before'), t('Runs after')],
  shares: [t('Shares data with'), t('Shares data with')],
};

function Connection({ edge, other }: { edge: EdgeView; other: NodeView }): ReactNode {
  const isOutgoing = edge.to === other.id;
  const Arrow = isSharedData(edge) ? ArrowLeftRight : isOutgoing ? ArrowRight : ArrowLeft;
  const count = edge.traffic?.conversations;
  const seen = [
    ...(edge.subjects ?? []),
    ...sightings(edge.calls ?? 0, edge.traffic?.calls ?? 0),
    ...(count ? [t('{{count}} conversations', { count, defaultValue_one: '{{count}} conversation' })] : []),
  ];
  const places = [...new Set(edge.evidence.map(location))];
  return (
    <li className="connection">
      <p className="row secondary nowrap">
        <Arrow /> {RELATIONS[edge.kind][isOutgoing ? 0 : 1]}
        <button type="button" className="clip" onClick={() => reveal(other.id)}>
          {nodeTitle(other)}
        </button>
      </p>
      {seen.length > 0 && <small>{seen.join(' · ')}</small>}
      {places.slice(0, MOST_EVIDENCE).map((place) => (
        <small key={place} className="mono">
          {place}
        </small>
      ))}
    </li>
  );
}

/** A node's edges with their evidence, the busiest first. */
export function Connections({ node, variant }: { node: NodeView; variant: VariantView }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const nodes = new Map(variant.nodes.map((one) => [one.id, one]));
  const weight = (edge: EdgeView): number =>
    (edge.calls ?? 0) + (edge.traffic?.calls ?? 0) + (edge.evidence.length > 0 ? 0.5 : 0);
  const edges = variant.edges
    .filter(({ from, to }) => from === node.id || to === node.id)
    .sort((left, right) => weight(right) - weight(left));
  if (edges.length === 0) return null;
  return (
    <section className="inspector-section" aria-label={t('Connections')}>
      <h3>{t('Connections')}</h3>
      <ul className="stack">
        {(showsAll ? edges : edges.slice(0, FIRST_SHOWN)).map((edge) => (
          <Connection
            key={`${edge.from} ${edge.kind} ${edge.to}`}
            edge={edge}
            other={nodes.get(edge.from === node.id ? edge.to : edge.from)!}
          />
        ))}
      </ul>
      {!showsAll && edges.length > FIRST_SHOWN && (
        <Button small onClick={() => setShowsAll(true)}>
          {t('Show all {{count}}', { count: edges.length })}
        </Button>
      )}
    </section>
  );
}
