import type { ReactNode } from 'react';
import type { NodeView, VariantView } from '../../src-main/api/contract';
import { count, modelFamily, percent, teamName } from '../ui/format';
import { KINDS } from '../ui/kinds';
import { FigureOrigin, NodeFigures } from './node-figures';

function subtitle(node: NodeView): string {
  const role = node.isTool ? 'As a tool' : node.kept ? 'Kept' : node.kind !== 'agent' && KINDS[node.kind].word;
  if (node.kind === 'server' && node.tools?.length) return `${role} · ${count(node.tools.length, 'tool')}`;
  return (
    [role, node.model && modelFamily(node.model), node.owners.map(teamName)[0] ?? node.plugin]
      .filter(Boolean)
      .join(' · ') || KINDS[node.kind].word
  );
}

/** Marketplaces start names with their plugin's, which would leave no room for the part that differs. */
function shortName({ name, plugin }: NodeView): string {
  return plugin && name.startsWith(`${plugin}-`) ? `…${name.slice(plugin.length + 1)}` : name;
}

function Remark({ node }: { node: NodeView }): ReactNode {
  if (!node.loads) return <small className="worse">Does not load</small>;
  if (node.skippedInFailures > 0)
    return <small className="worse clip">Skipped in {count(node.skippedInFailures, 'failure')}</small>;
  if (node.comparedWith && node.delta) return <small className="clip">vs {node.comparedWith}</small>;
  return node.share ? <small>Used in {percent(node.share)} of runs</small> : null;
}

/** A subagent, skill, command or server. */
export function NodeCard({ node, variant }: { node: NodeView; variant: VariantView }): ReactNode {
  const { icon: Icon } = KINDS[node.kind];
  return (
    <>
      <header className="node-head">
        <strong className="row">
          <Icon />
          <span className="clip" title={node.name}>
            {shortName(node)}
          </span>
        </strong>
        <small className="clip">{subtitle(node)}</small>
      </header>
      <div className="node-body">
        {!node.figures && node.description && <p className="node-description caption">{node.description}</p>}
        <NodeFigures node={node} variant={variant} across={node.kind === 'server' || undefined} />
        <footer>
          <Remark node={node} />
          <FigureOrigin node={node} variant={variant} />
        </footer>
      </div>
    </>
  );
}
