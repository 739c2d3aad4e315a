import { Code, Download, Merge, Pencil, Pin, ShieldCheck, Wrench, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NodeView, VariantView } from '../../src-main/api/contract';
import { NodeFigures } from '../canvas/node-figures';
import { KEEP_REASONS } from '../changes/keep-dialog';
import { addChange } from '../state/plan-actions';
import { attempt, openDialog, selectNodes } from '../state/view';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/controls';
import { count, percent, sourceLabel } from '../ui/format';
import { KINDS } from '../ui/kinds';
import { Facts } from '../ui/notes';

function Head({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <header className="bar">
      <h2 className="clip" title={title}>
        {title}
      </h2>
      {children}
      <IconButton className="push" icon={X} label="Clear the selection" onClick={() => selectNodes([])} />
    </header>
  );
}

function NodeActions({ node: { kind, name, agentId: agent, path } }: { node: NodeView }): ReactNode {
  return (
    <div className="inspector-actions">
      {kind === 'agent' && agent && (
        <>
          <Button look="accent" icon={Download} onClick={() => attempt(() => addChange({ kind: 'fold', agent }))}>
            Fold into a skill
          </Button>
          <Button icon={Merge} onClick={() => openDialog({ kind: 'merge', agents: [agent] })}>
            Merge with…
          </Button>
          <Button icon={Code} onClick={() => openDialog({ kind: 'as-tool', agent, name })}>
            Call as a tool…
          </Button>
          <Button icon={Pin} onClick={() => openDialog({ kind: 'keep', agent, name })}>
            Keep…
          </Button>
          <Button icon={Wrench} onClick={() => openDialog({ kind: 'make-tools', agent, name })}>
            Make MCP tools…
          </Button>
        </>
      )}
      {kind === 'server' && (
        <Button icon={ShieldCheck} onClick={() => openDialog({ kind: 'servers' })}>
          Trust…
        </Button>
      )}
      {path && (
        <Button icon={Pencil} onClick={() => openDialog({ kind: 'edit', path })}>
          Edit its file…
        </Button>
      )}
    </div>
  );
}

export function NodeDetails({
  node,
  variant,
  isEditable,
}: {
  node: NodeView;
  variant: VariantView;
  isEditable: boolean;
}): ReactNode {
  const { word } = KINDS[node.kind];
  return (
    <>
      <Head title={node.kind === 'main' ? word : node.name}>{node.kind !== 'main' && <Badge>{word}</Badge>}</Head>
      <div className="scroll">
        <section className="inspector-section">
          {node.description && <p className="secondary inspector-description">{node.description}</p>}
          {isEditable && <NodeActions node={node} />}
        </section>
        <section className="inspector-section">
          <h3>From the runs that used it{variant.stale && ' (stale)'}</h3>
          <NodeFigures node={node} variant={variant} />
          {node.figures && (
            <Facts
              facts={{
                Runs: `${node.figures.runs}${node.share === null ? '' : `, ${percent(node.share)} of all`}`,
                'Compared with': node.comparedWith,
                Skipped: node.skippedInFailures > 0 && `In ${count(node.skippedInFailures, 'failed run')}`,
                Source: variant.source && sourceLabel(variant.source),
              }}
            />
          )}
        </section>
        <section className="inspector-section">
          <h3>Definition</h3>
          <Facts
            facts={{
              File: node.path && <code>{node.path}</code>,
              Loads: !node.loads && 'No: see the load report',
              Model: node.model,
              Owners: node.owners.join(', '),
              Plugin: node.plugin,
              'Kept for': node.kept && KEEP_REASONS[node.kept].label,
              Tools: node.tools
                ? node.tools.length > 0 &&
                  node.tools.map((tool) => (
                    <p key={tool} className="mono">
                      {tool}
                    </p>
                  ))
                : (node.kind === 'agent' || node.kind === 'main') && 'Every tool',
            }}
          />
        </section>
      </div>
    </>
  );
}

export function SeveralNodes({ nodes, isEditable }: { nodes: NodeView[]; isEditable: boolean }): ReactNode {
  const agents = nodes.flatMap((node) => (node.kind === 'agent' && node.agentId) || []);
  return (
    <>
      <Head title={`${nodes.length} selected`} />
      <section className="inspector-section">
        <p className="secondary">{nodes.map((node) => node.name).join(', ')}</p>
        {isEditable && agents.length > 1 && (
          <Button look="accent" icon={Merge} onClick={() => openDialog({ kind: 'merge', agents })}>
            Merge {count(agents.length, 'subagent')}…
          </Button>
        )}
      </section>
    </>
  );
}
