import type { ReactNode } from 'react';
import type { NodeView, VariantView } from '../../src-main/api/contract';
import { count, modelFamily, percent, teamName } from '../ui/format';
import { KINDS } from '../ui/kinds';
import { FigureOrigin, NodeFigures } from './node-figures';

function subtitle(node: NodeView): string {
  const role = node.isTool ? 'As a tool' : node.kept ? 'Kept' : node.kind !== 'agent' && KINDS[node.kind].word;
  const tools = node.kind === 'server' && node.tools?.length && count(node.tools.length, 'tool');
  return (
    [role, tools, node.model && modelFamily(node.model), node.owners.map(teamName)[0] ?? node.plugin]
      .filter(Boolean)
      .join(' · ') || KINDS[node.kind].word
  );
}

function Remark({ node }: { node: NodeView }): ReactNode {
  if (!node.loads) return <small className="worse">Does not load</small>;
  if (node.skippedInFailures > 0)
    return <small className="worse clip">Skipped in {count(node.skippedInFailures, 'failure')}</small>;
  if (node.comparedWith && node.delta)
    return (
      <small className="clip" title={node.comparedWith}>
        vs {node.comparedWith}
      </small>
    );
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
            {node.name}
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
