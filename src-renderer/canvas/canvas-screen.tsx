import './canvas.css';
import { ReactFlowProvider } from '@xyflow/react';
import { useState, type ReactNode } from 'react';
import type { VariantView } from '../../src-main/api/contract';
import { Inspector } from '../inspector/inspector';
import { useQuery } from '../state/use-query';
import { useView } from '../state/view';
import { useProject, useSelectedStep } from '../state/workspace';
import { sourceLabel } from '../ui/format';
import { ProblemNote } from '../ui/notes';
import { useSize } from '../ui/use-size';
import { CanvasToolbar } from './canvas-toolbar';
import { MOST_EDGES } from './flow-elements';
import { Graph } from './graph';

function Legend({ variant }: { variant: VariantView | undefined }): ReactNode {
  const isCrowded = variant && variant.edges.length > MOST_EDGES;
  return (
    <footer className="canvas-legend caption">
      <span>
        <i /> Observed calls<span className="wide-only"> (wider is more)</span>
      </span>
      <span>
        <i data-declared /> {isCrowded ? 'Declared: select a card' : 'Declared, never called'}
      </span>
      <span>
        <i data-new /> Added by this change
      </span>
      {variant?.source && (
        <span className="push clip wide-only">
          {variant.stale && 'Stale · '}
          {sourceLabel(variant.source)}
        </span>
      )}
    </footer>
  );
}

export function CanvasScreen(): ReactNode {
  const { steps } = useProject();
  const step = useSelectedStep();
  const previous = steps[steps.indexOf(step) - 1];
  const shown = (useView((view) => view.side) === 'before' && previous) || step;
  const showsInspector = useView((view) => view.showsInspector);
  const { data: variant, problem } = useQuery('getVariant', [shown.id]);
  const [paneRef, pane] = useSize();
  const [fitCount, setFitCount] = useState(0);
  // Changes go at the end of the plan, so only its newest variant can be dragged.
  const isEditable = shown === steps.at(-1);

  return (
    <div className="canvas-screen">
      <section className="canvas" aria-label="Canvas">
        <ReactFlowProvider>
          <CanvasToolbar
            variant={variant}
            previous={previous}
            isEditable={isEditable}
            onFit={() => setFitCount(fitCount + 1)}
          />
          <div ref={paneRef} className="canvas-pane">
            <ProblemNote problem={problem} />
            {variant && pane && <Graph variant={variant} pane={pane} isEditable={isEditable} fitCount={fitCount} />}
          </div>
        </ReactFlowProvider>
        <Legend variant={variant} />
      </section>
      {showsInspector && <Inspector shown={variant} isEditable={isEditable} />}
    </div>
  );
}
