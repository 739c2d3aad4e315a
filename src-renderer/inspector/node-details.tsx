import { Crosshair, Lock, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NodeView, VariantView } from '../../src-main/api/contract';
import { reframe, useCanvas } from '../canvas/canvas-state';
import { nodeActions } from '../canvas/node-actions';
import { NodeFigures } from '../canvas/node-figures';
import { formerName, nodeTitle, ORIGINS } from '../canvas/node-words';
import { KEEP_REASONS } from '../changes/keep-dialog';
import { searchTraces, selectNodes } from '../state/view';
import { AgentAudit } from '../suggestions/agent-audit';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/controls';
import { percent, sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { KINDS } from '../ui/kinds';
import { Facts } from '../ui/notes';
import { Connections } from './connections';
import { RunsBehind } from './node-runs';

interface NodeProps {
  node: NodeView;
  variant: VariantView;
}

function Head({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <header className="bar">
      <h2 className="clip" title={title}>
        {title}
      </h2>
      {children}
      <IconButton className="push" icon={X} label={t('Clear the selection')} onClick={() => selectNodes([])} />
    </header>
  );
}

function Actions({ nodes, isEditable }: { nodes: NodeView[]; isEditable: boolean }): ReactNode {
  const focusId = useCanvas((canvas) => canvas.focusId);
  const single = nodes.length === 1 ? nodes[0] : undefined;
  return (
    <div className="inspector-actions">
      {(isEditable ? nodeActions(nodes) : []).map(({ id, title, icon, keys, run }, index) => (
        <Button
          key={id}
          look={index === 0 && keys ? 'accent' : 'plain'}
          icon={icon}
          aria-keyshortcuts={keys}
          onClick={run}
        >
          {title}
        </Button>
      ))}
      {single && single.kind !== 'main' && single.id !== focusId && (
        <Button icon={Crosshair} aria-keyshortcuts="n" onClick={() => reframe({ focusId: single.id })}>
          {t('Show neighbours')}
        </Button>
      )}
    </div>
  );
}

function Measured({ node, variant: { id, source, stale } }: NodeProps): ReactNode {
  const runsOf = useCanvas((canvas) => canvas.runsOf);
  const { figures, share, comparedWith, skippedInFailures: count } = node;
  return (
    <section className="inspector-section">
      <h3>{stale ? t('From the runs that used it (stale)') : t('From the runs that used it')}</h3>
      <NodeFigures isTabbable node={node} source={source} stale={stale} />
      {node.trafficAs.length > 1 && (
        <div className="row wrap">
          {node.trafficAs.map((uses) => (
            <Button key={uses} small onClick={() => searchTraces({ source: 'traffic', uses })}>
              {t('Traffic of {{name}}', { name: uses.replace(/^\w+:/, '') })}
            </Button>
          ))}
        </div>
      )}
      {figures && runsOf?.nodeId === node.id && (
        <RunsBehind variant={id} node={node} measure={runsOf.measure} side={runsOf.side} />
      )}
      {figures && (
        <Facts
          facts={{
            [t('Runs')]:
              share === null
                ? figures.runs
                : t('{{runs}}, {{share}} of all', { runs: figures.runs, share: percent(share) }),
            [t('Compared with')]: comparedWith && formerName(comparedWith),
            [t('Skipped')]:
              count > 0 && t('In {{count}} failed runs', { count, defaultValue_one: 'In {{count}} failed run' }),
            [t('Source')]: source && sourceLabel(source),
          }}
        />
      )}
    </section>
  );
}

function Definition({ node }: { node: NodeView }): ReactNode {
  const tools = node.tools?.map((tool) => (
    <p key={tool} className="mono">
      {tool}
    </p>
  ));
  return (
    <section className="inspector-section">
      <h3>{t('Definition')}</h3>
      <Facts
        facts={{
          [t('File')]: node.path && <code>{node.path}</code>,
          [t('Origin')]: ORIGINS[node.origin].mark,
          [t('Loads')]: !node.loads && t('No: see the load report'),
          [t('Model')]: node.model,
          [t('Owners')]: node.owners.join(', '),
          [t('Plugin')]: node.plugin,
          [t('Kept for')]: node.kept && KEEP_REASONS[node.kept].label,
          [t('Tools')]: tools
            ? tools.length > 0 && tools
            : (node.kind === 'agent' || node.kind === 'main') && t('Every tool'),
        }}
      />
    </section>
  );
}

export function NodeDetails({ node, variant, isEditable }: NodeProps & { isEditable: boolean }): ReactNode {
  const { lock } = ORIGINS[node.origin];
  return (
    <>
      <Head title={nodeTitle(node)}>{node.kind !== 'main' && <Badge>{KINDS[node.kind].word}</Badge>}</Head>
      <div className="scroll">
        <section className="inspector-section">
          {node.description && <p className="secondary inspector-description">{node.description}</p>}
          {lock && (
            <p className="note tone-plain">
              <Lock /> {lock}
            </p>
          )}
          <Actions nodes={[node]} isEditable={isEditable} />
        </section>
        <Measured node={node} variant={variant} />
        {node.kind === 'agent' && node.agentId && <AgentAudit variant={variant.id} agent={node.agentId} />}
        <Connections node={node} variant={variant} />
        {node.origin !== 'traffic' && <Definition node={node} />}
      </div>
    </>
  );
}

export function SeveralNodes({ nodes, isEditable }: { nodes: NodeView[]; isEditable: boolean }): ReactNode {
  return (
    <>
      <Head title={t('{{count}} selected', { count: nodes.length })} />
      <section className="inspector-section scroll">
        <Actions nodes={nodes} isEditable={isEditable} />
        <p className="secondary">{nodes.map(nodeTitle).join(', ')}</p>
      </section>
    </>
  );
}
