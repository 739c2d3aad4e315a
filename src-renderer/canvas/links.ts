import type { EdgeView } from '../../src-main/api/contract';
import { t } from '../ui/i18n';
import type { Box } from './geometry';
import { routeEdges, type Route } from './routes';
import { standIn, type Scene } from './scene';

/** One line on the canvas: an edge, or all the edges into or out of a collapsed group. */
export interface Link {
  id: string;
  from: string;
  to: string;
  look: 'observed' | 'declared' | 'shared';
  isNew: boolean;
  /** Drawn over the cards, which in a crowd leave no room between them. */
  isRaised: boolean;
  calls: number;
  width: number;
  label: string | null;
  /** Where its calls were seen. */
  hint: string;
  route: Route;
}

interface Bundle {
  from: { id: string; box: Box };
  to: { id: string; box: Box };
  edges: EdgeView[];
  inRuns: number;
  inTraffic: number;
}

/** With more edges than this, most are drawn only when one of their ends is selected. */
export const MOST_LINKS = 32;
const MOST_LABELS = 12;
const MOST_SHARED = 8;
/** These are not calls, and are drawn for a selected card. */
const ASIDES: EdgeView['kind'][] = ['mentions', 'follows', 'shares'];
const THINNEST = 1.5;
const THICKEST = 5.5;

export function isSharedData({ kind }: Pick<EdgeView, 'kind'>): boolean {
  return kind === 'shares';
}

export function callCount(count: number): string {
  return t('{{amount}} calls', { count, amount: count.toLocaleString('en'), defaultValue_one: '{{amount}} call' });
}

export function sightings(inRuns: number, inTraffic: number): string[] {
  return [
    inRuns > 0 && t('{{calls}} in runs', { calls: callCount(inRuns) }),
    inTraffic > 0 && t('{{calls}} in traffic', { calls: callCount(inTraffic) }),
  ].filter((part) => part !== false);
}

function bundleEdges(scene: Scene): Map<string, Bundle> {
  const bundles = new Map<string, Bundle>();
  for (const edge of scene.variant.edges) {
    const [from, to] = [standIn(scene, edge.from), standIn(scene, edge.to)];
    if (!from || !to || from.id === to.id) continue;
    const id = JSON.stringify([from.id, to.id, isSharedData(edge)]);
    const bundle = bundles.get(id) ?? { from, to, edges: [], inRuns: 0, inTraffic: 0 };
    bundle.edges.push(edge);
    bundle.inRuns += edge.calls ?? 0;
    bundle.inTraffic += edge.traffic?.calls ?? 0;
    bundles.set(id, bundle);
  }
  return bundles;
}

function gainLabel(edges: EdgeView[]): string | null {
  const [first, ...others] = edges.flatMap((edge) => edge.toolsGained);
  if (!first) return null;
  return others.length > 0
    ? t('New: {{tool}} and {{count}} more', { tool: first, count: others.length })
    : t('New: {{tool}}', { tool: first });
}

export function linksOf(scene: Scene, selectedIds: string[]): Link[] {
  const bundles = [...bundleEdges(scene)];
  const callsOf = ({ inRuns, inTraffic }: Bundle): number => inRuns + inTraffic;
  const busiest = bundles
    .map(([, bundle]) => bundle)
    .filter((bundle) => callsOf(bundle) > 0)
    .sort((left, right) => callsOf(right) - callsOf(left))
    .slice(0, MOST_LINKS);
  const chosen = new Set([...selectedIds.slice(0, MOST_LINKS), scene.focus?.id].filter((id) => id !== 'main'));
  const isChosen = ({ from, to }: Bundle): boolean => chosen.has(from.id) || chosen.has(to.id);
  const isPlain = ({ edges }: Bundle): boolean => edges.some(({ kind }) => !ASIDES.includes(kind));
  const shared = bundles.map(([, bundle]) => bundle).filter(({ edges }) => edges.every(isSharedData));
  const isRoomy = bundles.filter(([, bundle]) => isPlain(bundle)).length <= MOST_LINKS;
  // However many edges the commands add, the main loop's few subagents should not look unconnected.
  const handoffs = bundles
    .map(([, bundle]) => bundle)
    .filter(({ from, to }) => from.id === 'main' && scene.nodes.get(to.id)?.kind === 'agent');
  const showsHandoffs = scene.grouping === 'none' && handoffs.length <= MOST_LINKS;
  const shown = bundles.filter(
    ([, bundle]) =>
      isChosen(bundle) ||
      busiest.includes(bundle) ||
      (showsHandoffs && handoffs.includes(bundle)) ||
      (isPlain(bundle) && bundle.edges.some(({ isNew }) => isNew)) ||
      (isRoomy && (isPlain(bundle) || (shared.length <= MOST_SHARED && shared.includes(bundle)))),
  );
  const routes = routeEdges(
    shown.map(([, { from, to }]) => [from.box, to.box]),
    scene.rows,
  );
  const mostCalls = busiest[0] ? callsOf(busiest[0]) : 1;
  const labelled = busiest
    .filter(({ from, to }) => from.id === 'main' && !scene.frameOf.has(to.id) && scene.boxes.has(to.id))
    .slice(0, MOST_LABELS);

  return shown.map(([id, bundle], index) => {
    const calls = callsOf(bundle);
    return {
      id,
      from: bundle.from.id,
      to: bundle.to.id,
      look: calls > 0 ? 'observed' : bundle.edges.every(isSharedData) ? 'shared' : 'declared',
      isNew: bundle.edges.some(({ isNew }) => isNew),
      isRaised: isChosen(bundle) && scene.frames.length > 0,
      calls,
      width: THINNEST + ((THICKEST - THINNEST) * calls) / mostCalls,
      label:
        gainLabel(bundle.edges) ??
        (calls > 0 && (labelled.includes(bundle) || isChosen(bundle)) ? callCount(calls) : null),
      hint: [...bundle.edges.flatMap((edge) => edge.toolsGained), ...sightings(bundle.inRuns, bundle.inTraffic)].join(
        ', ',
      ),
      route: routes[index]!,
    };
  });
}
