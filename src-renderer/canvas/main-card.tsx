import { FileText, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NodeView, VariantView } from '../../src-main/api/contract';
import { Badge } from '../ui/badge';
import { count, modelFamily, teamName, tokens } from '../ui/format';
import { DropZones } from './drop-zones';
import { FigureOrigin, NodeFigures } from './node-figures';

const PARTS = [
  ['system', 'System'],
  ['tools', 'Tools'],
  ['skills', 'Skills'],
] as const;
const SMALLEST_SCALE = 4000;

function ContextBudget({ context }: { context: VariantView['context'] }): ReactNode {
  const total = context.system + context.tools + context.skills;
  // The scale moves only by doubling, so that bars of neighbouring variants can be compared by eye.
  const scale = SMALLEST_SCALE * 2 ** Math.max(0, Math.ceil(Math.log2(total / SMALLEST_SCALE)));
  return (
    <div className="budget">
      <p className="row secondary">
        Context budget at start
        <span className="push">
          {context.complete ? 'About' : 'At least'} <strong>{tokens(total)}</strong> tokens
        </span>
      </p>
      <div className="budget-bar" title={`The whole bar is ${tokens(scale)} tokens`}>
        {PARTS.map(([part]) => (
          <span key={part} className={`part-${part}`} style={{ width: `${(context[part] / scale) * 100}%` }} />
        ))}
      </div>
      <p className="row caption">
        {PARTS.map(([part, label]) => (
          <span key={part}>
            <i className={`swatch part-${part}`} /> {label} {tokens(context[part])}
          </span>
        ))}
        <span className="push">
          {count(context.toolCount, 'tool')}
          {!context.complete && ', before servers list theirs'}
        </span>
      </p>
    </div>
  );
}

export function MainCard({ node, variant }: { node: NodeView; variant: VariantView }): ReactNode {
  const skills = variant.nodes.filter((other) => other.kind === 'skill');
  return (
    <>
      <header className="row">
        <RotateCw className="main-icon" />
        <h2 className="nowrap">Main loop</h2>
        <small className="clip grow">
          {[node.model && modelFamily(node.model), ...node.owners.map(teamName)].filter(Boolean).join(' · ')}
        </small>
        {skills.length > 0 && (
          <Badge tone="accent" icon={FileText}>
            {count(skills.length, 'skill')}
          </Badge>
        )}
      </header>
      <div className="row main-figures">
        <NodeFigures across node={node} variant={variant} />
        <FigureOrigin node={node} variant={variant} />
      </div>
      <ContextBudget context={variant.context} />
      <DropZones />
    </>
  );
}
