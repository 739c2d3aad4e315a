import { FileText, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { VariantView } from '../../src-main/api/contract';
import { Badge } from '../ui/badge';
import { modelFamily, teamName, tokens } from '../ui/format';
import { t } from '../ui/i18n';
import { useDrag } from './drag';
import { DropZones } from './drop-zones';
import type { CardData } from './flow-types';
import { FigureOrigin, NodeFigures } from './node-figures';
import { contextTotal, kindCounts, nodeTitle, toolCount } from './node-words';

type Context = VariantView['context'];

const PARTS = [
  ['system', t('System')],
  ['tools', t('Tools')],
  ['skills', t('Skills')],
] as const;
const SMALLEST_SCALE = 4000;

function ContextBudget({ context }: { context: Context }): ReactNode {
  const added = useDrag(({ preview }) => Math.max(0, preview?.contextAdded ?? 0));
  const total = context.system + context.tools + context.skills + added;
  // The scale moves only by doubling, so that bars of neighbouring variants can be compared by eye.
  const scale = SMALLEST_SCALE * 2 ** Math.max(0, Math.ceil(Math.log2(total / SMALLEST_SCALE)));
  const width = (amount: number): { width: string } => ({ width: `${(amount / scale) * 100}%` });
  return (
    <div className="budget">
      <p className="row secondary">
        {t('Context budget at start')}
        <b className="push">{contextTotal(context)}</b>
      </p>
      <div className="budget-bar" title={t('The whole bar is {{amount}} tokens', { amount: tokens(scale) })}>
        {PARTS.map(([part]) => (
          <span key={part} className={`part-${part}`} style={width(context[part])} />
        ))}
        {added > 0 && <span className="part-added" style={width(added)} />}
      </div>
      <p className="row caption nowrap">
        {PARTS.map(([part, label]) => (
          <span key={part}>
            <i className={`swatch part-${part}`} /> {label} {tokens(context[part])}
          </span>
        ))}
        {added > 0 && (
          <b>
            <i className="swatch part-added" /> +{tokens(added)}
          </b>
        )}
        <span className="push clip">
          {context.complete
            ? toolCount(context.toolCount)
            : t('{{tools}}, before servers list theirs', { tools: toolCount(context.toolCount) })}
        </span>
      </p>
    </div>
  );
}

export function MainCard({
  node,
  source,
  stale,
  context,
  skills,
}: CardData & NonNullable<CardData['main']>): ReactNode {
  return (
    <>
      <header className="row">
        <RotateCw className="main-icon" />
        <h2 className="nowrap">{nodeTitle(node)}</h2>
        <small className="clip grow">
          {[node.model && modelFamily(node.model), ...node.owners.map(teamName)].filter(Boolean).join(' · ')}
        </small>
        {skills > 0 && (
          <Badge tone="accent" icon={FileText}>
            {kindCounts([['skill', skills]])}
          </Badge>
        )}
      </header>
      <div className="row main-figures">
        <NodeFigures across node={node} source={source} stale={stale} />
        <FigureOrigin node={node} source={source} stale={stale} />
      </div>
      <ContextBudget context={context} />
      <DropZones />
    </>
  );
}
