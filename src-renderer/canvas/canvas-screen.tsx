import './canvas.css';
import { ReactFlowProvider } from '@xyflow/react';
import { useMemo, useSyncExternalStore, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { VariantView } from '../../src-main/api/contract';
import { Inspector } from '../inspector/inspector';
import { useTopSuggestions } from '../plan/top-suggestions';
import { useCommands } from '../state/commands';
import { useQuery } from '../state/use-query';
import { useView } from '../state/view';
import { useProject } from '../state/workspace';
import { t } from '../ui/i18n';
import { Pending } from '../ui/notes';
import { useSize } from '../ui/use-size';
import { useCanvasCommands, type CanvasFacts } from './canvas-commands';
import { CanvasMenu } from './canvas-menu';
import { CanvasNotes, Legend } from './canvas-notes';
import { useArrangement, useCanvas } from './canvas-state';
import { CanvasToolbar } from './canvas-toolbar';
import { search } from './filters';
import { toFlowNodes } from './flow-elements';
import { Graph } from './graph';
import { linksOf } from './links';
import { heatsOf } from './measures';
import { buildScene, isLarge } from './scene';
import { useShownStep } from './shown-step';

/** By the window and not the pane, so that no card moves when the inspector opens. */
const NARROW = matchMedia('(width < 1240px)');
const COLUMNS = { narrow: 4, wide: 6 };

function watchWidth(onChange: () => void): () => void {
  NARROW.addEventListener('change', onChange);
  return () => NARROW.removeEventListener('change', onChange);
}

function Board({ variant, isEditable }: { variant: VariantView; isEditable: boolean }): ReactNode {
  const { previous } = useShownStep();
  const { name } = useProject();
  const [paneRef, pane] = useSize();
  const columns = useSyncExternalStore(watchWidth, () => (NARROW.matches ? COLUMNS.narrow : COLUMNS.wide));
  const arrangement = useArrangement();
  const lens = useCanvas(useShallow(({ filters, focusId }) => ({ filters, focusId })));
  const query = useCanvas((canvas) => canvas.query.trim());
  const nodeIds = useView((view) => view.nodeIds);

  const suggestions = useTopSuggestions();

  const scene = useMemo(() => buildScene(variant, arrangement, lens, columns), [variant, arrangement, lens, columns]);
  const found = useMemo(() => search(variant.nodes, query), [variant, query]);
  const heats = useMemo(() => heatsOf(variant.nodes, arrangement.colour), [variant, arrangement.colour]);
  const nodes = useMemo(
    () =>
      toFlowNodes(scene, heats, query ? new Set(found.map(({ id }) => id)) : undefined, isEditable ? suggestions : []),
    [scene, heats, query, found, isEditable, suggestions],
  );
  const links = useMemo(() => linksOf(scene, nodeIds), [scene, nodeIds]);

  const facts: CanvasFacts = {
    scene,
    pane: pane ?? scene.bounds,
    selected: nodeIds.flatMap((id) => scene.nodes.get(id) ?? []),
    isEditable,
    hasBefore: previous !== undefined,
    showsMinimap: arrangement.showsMinimap ?? isLarge(variant),
    saveSvg: async () => (await import('./save-svg')).saveSvg(name, { scene, nodes, links }),
  };
  useCommands(useCanvasCommands(facts));

  return (
    <>
      <CanvasToolbar facts={facts} previous={previous} found={found} />
      <div ref={paneRef} className="canvas-pane">
        <CanvasMenu facts={facts}>
          {pane && (
            <Graph
              scene={scene}
              nodes={nodes}
              links={links}
              pane={pane}
              isEditable={isEditable}
              showsMinimap={facts.showsMinimap}
            />
          )}
        </CanvasMenu>
        <CanvasNotes scene={scene} heats={heats} />
      </div>
      <Legend scene={scene} links={links} />
    </>
  );
}

export function CanvasScreen(): ReactNode {
  const { shown, isNewest } = useShownStep();
  const showsInspector = useView((view) => view.showsInspector);
  const { data: variant, problem } = useQuery('getVariant', [shown.id]);

  return (
    <div className="canvas-screen">
      <section className="canvas" aria-label={t('Canvas')}>
        <ReactFlowProvider>
          {variant ? <Board variant={variant} isEditable={isNewest} /> : <Pending problem={problem} />}
        </ReactFlowProvider>
      </section>
      {showsInspector && <Inspector shown={variant} isEditable={isNewest} />}
    </div>
  );
}
