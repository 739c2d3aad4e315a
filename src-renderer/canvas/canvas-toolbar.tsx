import { useReactFlow, useViewportStore } from '@xyflow/react';
import { Ellipsis, Minus, PanelRight, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NodeView, StepView } from '../../src-main/api/contract';
import { useView } from '../state/view';
import { IconButton, Segments } from '../ui/controls';
import { percent } from '../ui/format';
import { t } from '../ui/i18n';
import { Menu } from '../ui/menu';
import { useGraphCommands, type CanvasCommand, type CanvasFacts } from './canvas-commands';
import { asItems } from './canvas-menu';
import { NodeSearch } from './node-search';
import { FilterOptions, ViewOptions } from './view-options';

const SIDES = [
  { value: 'before' as const, label: t('Before') },
  { value: 'after' as const, label: t('After') },
];

function Zoom({ fit }: { fit: CanvasCommand }): ReactNode {
  const { zoomIn, zoomOut } = useReactFlow();
  const zoom = useViewportStore(({ transform }) => percent(transform[2]));
  return (
    <div className="canvas-zoom">
      <IconButton small icon={Minus} label={t('Zoom out')} onClick={() => zoomOut()} />
      <button type="button" title={fit.title} onClick={fit.run}>
        {zoom}
      </button>
      <IconButton small icon={Plus} label={t('Zoom in')} onClick={() => zoomIn()} />
    </div>
  );
}

interface ToolbarProps {
  facts: CanvasFacts;
  previous: StepView | undefined;
  found: NodeView[];
}

export function CanvasToolbar({ facts, previous, found }: ToolbarProps): ReactNode {
  const side = useView((view) => view.side);
  const showsInspector = useView((view) => view.showsInspector);
  const commands = useGraphCommands(facts);
  const named = (...ids: string[]): CanvasCommand[] => commands.filter(({ id }) => ids.includes(id));
  const { scene } = facts;
  const hint =
    scene.boxes.size > 1
      ? t('Drop a card on the main loop to fold it, or on another to merge')
      : scene.frames.length > 0 && t('Open a group to see its cards');

  return (
    <div className="bar canvas-toolbar">
      {previous && (
        <Segments
          label={t('Side')}
          options={SIDES}
          value={side}
          onChange={(chosen) => useView.setState({ side: chosen })}
        />
      )}
      <span className="secondary clip grow">
        <span className="roomy-only">
          {previous ? (
            <>
              {side === 'after' ? t('Compared with') : t('Showing')} <b>{previous.title}</b>
            </>
          ) : (
            hint
          )}
        </span>
      </span>
      <NodeSearch found={found} />
      <FilterOptions variant={scene.variant} />
      <ViewOptions grouping={scene.grouping} groupCommands={named('expand', 'collapse')} />
      <Zoom fit={named('fit')[0]!} />
      <Menu items={asItems(commands)}>
        <IconButton icon={Ellipsis} label={t('More canvas actions')} />
      </Menu>
      <IconButton
        icon={PanelRight}
        label={showsInspector ? t('Hide the inspector') : t('Show the inspector')}
        onClick={() => useView.setState({ showsInspector: !showsInspector })}
      />
    </div>
  );
}
