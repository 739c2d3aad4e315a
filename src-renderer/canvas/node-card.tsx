import { Lock } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { Badge } from '../ui/badge';
import { t } from '../ui/i18n';
import { KINDS } from '../ui/kinds';
import type { CardData, Detail } from './flow-types';
import { deltaOf, figureText, type Heat } from './measures';
import { FigureOrigin, NodeFigures } from './node-figures';
import { ORIGINS, remark, shortName, subtitle } from './node-words';

/** About as many characters as fit across a card. */
const ONE_LINE_NAME = 15;
const SUGGESTED = {
  fold: t('Suggested: fold'),
  merge: t('Suggested: merge'),
  'as-tool': t('Suggested: as a tool'),
  keep: t('Suggested: keep'),
  'remove-unused': t('Suggested: remove'),
};

export function heatAttributes(
  heat: Heat | undefined,
  stale: boolean,
): { 'data-heat'?: string; style?: CSSProperties } {
  return heat ? { 'data-heat': stale ? 'muted' : heat.tone, style: { '--heat': heat.share } as CSSProperties } : {};
}

export function HeatBar({ heat }: { heat: Heat | undefined }): ReactNode {
  return heat && <span className="heat-bar" />;
}

/** A line breaks after a hyphen, but not after an underscore unless it is told to. */
function breakable(name: string): ReactNode {
  return name.split(/(?<=_)/).flatMap((part, index) => (index > 0 ? [<wbr key={index} />, part] : part));
}

/** A subagent, skill, command or server. */
export function NodeCard({ node, heat, source, stale, suggested }: Omit<CardData, 'isMatch'>): ReactNode {
  const Icon = ORIGINS[node.origin].lock ? Lock : KINDS[node.kind].icon;
  const said = remark(node);
  // The description can spare a line for the name. Figures cannot.
  const wrapsName =
    !node.figures && node.traffic === null && node.kind !== 'server' && shortName(node).length > ONE_LINE_NAME;
  return (
    <>
      <header className="node-head">
        <strong className="row">
          <Icon />
          <span className={wrapsName ? 'node-name-long' : 'clip'} title={node.name}>
            {wrapsName ? breakable(shortName(node)) : shortName(node)}
          </span>
        </strong>
        <small className="clip">{subtitle(node)}</small>
        <HeatBar heat={heat} />
      </header>
      <div className="node-body">
        {!node.figures && node.description && <p className="node-description caption">{node.description}</p>}
        <NodeFigures node={node} source={source} stale={stale} across={node.kind === 'server' || undefined} />
        <footer>
          {suggested && !said?.isBad ? (
            <Badge tone={suggested === 'keep' ? 'plain' : 'accent'}>{SUGGESTED[suggested]}</Badge>
          ) : (
            said && (
              <small className={said.isBad ? 'clip worse' : 'clip'} title={said.text}>
                {said.text}
              </small>
            )
          )}
          <FigureOrigin node={node} source={source} stale={stale} />
        </footer>
      </div>
    </>
  );
}

/** From afar: the name and one figure in large type, and from further still a sign of its kind. */
export function BriefCard({ node, heat, stale, detail }: CardData & { detail: Detail }): ReactNode {
  const Icon = ORIGINS[node.origin].lock ? Lock : KINDS[node.kind].icon;
  const delta = deltaOf(node, 'passRate');
  const arrow = delta && delta.tone !== 'muted' ? delta.text[0] : '';
  const figure = heat?.text ?? (node.figures && `${figureText(node, 'passRate')} ${arrow}`);
  return (
    <div className="node-brief" title={node.name}>
      {detail === 'brief' && <strong>{shortName(node)}</strong>}
      <p className="row" data-stale={stale}>
        <Icon />
        {detail === 'brief' ? figure : heat && heat.tone !== 'accent' && arrow}
      </p>
      <HeatBar heat={heat} />
    </div>
  );
}
