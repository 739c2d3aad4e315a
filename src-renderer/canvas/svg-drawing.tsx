import type { ReactNode } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { percent, sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import type { CardNode, FlowNode, FrameNode } from './flow-types';
import type { Link } from './links';
import { deltaOf, figureText, MEASURE_KEYS, MEASURES, type Heat } from './measures';
import { contextTotal, kindCounts, nodeLabel, noFigures, remark, shortName, subtitle, toolCount } from './node-words';
import type { Scene } from './scene';

export const INKS = [
  'bg',
  'panel',
  'sunk',
  'line',
  'edge',
  'text',
  'muted',
  'accent',
  'tint',
  'better',
  'worse',
] as const;
export type Palette = Record<(typeof INKS)[number], string>;

export interface Drawing {
  scene: Scene;
  nodes: FlowNode[];
  links: Link[];
}

const MARGIN = 24;
const CAPTION = 44;
const INSET = 10;
const DASHES = { observed: undefined, declared: '4 4', shared: '1 5' };
/** XML has no way to write these, not even escaped. */
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** The reader's fonts are unknown, so widths are estimates. */
function widthOf(text: string, size: number): number {
  return Array.from(text).reduce((width, letter) => width + size * (letter >= '\u2e80' ? 1 : 0.56), 0);
}

function fitted(text: string, size: number, room: number): string {
  if (widthOf(text, size) <= room) return text;
  const letters = Array.from(text).slice(0, Math.ceil(room / 4));
  while (letters.length > 0 && widthOf(`${letters.join('')}…`, size) > room) letters.pop();
  return `${letters.join('')}…`;
}

function HeatMark({
  heat,
  width,
  y,
  ink,
}: {
  heat: Heat | undefined;
  width: number;
  y: number;
  ink: Palette;
}): ReactNode {
  return heat && <rect y={y - 4} width={width * heat.share} height={4} fill={ink[heat.tone]} />;
}

function Frame({ frame: { data, width = 0, height = 0 }, ink }: { frame: FrameNode; ink: Palette }): ReactNode {
  const room = width - 2 * INSET;
  return (
    <>
      <title>{data.title}</title>
      <rect width={width} height={height} rx={8} fill={data.isOpen ? 'none' : ink.panel} stroke={ink.edge} />
      <text x={INSET} y={data.isOpen ? 18 : 24} fontSize={13} fontWeight={600}>
        {fitted(data.title, 13, room)}
      </text>
      <text x={INSET} y={data.isOpen ? 33 : 43} fontSize={11} fill={ink.muted}>
        {fitted(kindCounts(data.counts), 10, room)}
      </text>
      {data.heat && (
        <text x={INSET} y={61}>
          {data.heat.text}
        </text>
      )}
      <HeatMark heat={data.heat} width={width} y={height} ink={ink} />
    </>
  );
}

function Card({ card: { data, width = 0, height = 0 }, ink }: { card: CardNode; ink: Palette }): ReactNode {
  const { node, heat, main, stale } = data;
  const room = width - 2 * INSET;
  const rows = [
    ...(node.traffic === null || main ? [] : [{ label: t('Traffic'), value: percent(node.traffic), delta: null }]),
    ...(node.figures ? MEASURE_KEYS : []).map((key) => ({
      label: MEASURES[key].label,
      value: figureText(node, key),
      delta: deltaOf(node, key),
    })),
  ];
  const isWide = node.kind === 'server';
  const pitch = isWide ? 16 : 20;
  const said = isWide ? null : remark(node);
  const notes = [
    !node.figures && noFigures(data),
    main && `${t('Context budget at start')}: ${contextTotal(main.context)}`,
    main && `${toolCount(main.context.toolCount)}, ${kindCounts([['skill', main.skills]])}`,
    said?.text,
    node.figures && stale && !isWide && t('Stale'),
  ].flatMap((note) => note || []);
  return (
    <>
      <title>{nodeLabel(node)}</title>
      <rect
        width={width}
        height={height}
        rx={8}
        fill={node.kind === 'skill' ? ink.tint : ink.panel}
        stroke={node.isNew ? ink.accent : ink.edge}
      />
      <text x={INSET} y={22} fontSize={13} fontWeight={600}>
        {fitted(shortName(node), 13, room)}
      </text>
      <text x={INSET} y={39} fontSize={11} fill={ink.muted}>
        {fitted(subtitle(node), 10, room)}
      </text>
      <path d={`M0,48h${width}`} stroke={ink.line} />
      <HeatMark heat={heat} width={width} y={48} ink={ink} />
      {rows.map(({ label, value, delta }, index) => (
        <g key={label} transform={`translate(0 ${48 + pitch * (index + 1)})`} fontStyle={stale ? 'italic' : undefined}>
          <text x={INSET} fill={ink.muted}>
            {label}
          </text>
          <text x={92} textAnchor="end">
            {value}
          </text>
          {delta && (
            <text x={154} textAnchor="end" fontSize={11} fill={ink[stale ? 'muted' : delta.tone]}>
              {delta.text}
            </text>
          )}
        </g>
      ))}
      {notes.map((note, index) => (
        <text key={note} x={INSET} y={48 + pitch * (rows.length + index + 1)} fontSize={11} fill={ink.muted}>
          {fitted(note, 10, room)}
        </text>
      ))}
    </>
  );
}

function Line({ link: { route, look, width, isNew }, ink }: { link: Link; ink: Palette }): ReactNode {
  const colour = isNew ? ink.accent : ink.edge;
  return (
    <>
      <path
        d={route.path}
        fill="none"
        stroke={colour}
        strokeWidth={width}
        strokeDasharray={DASHES[look]}
        strokeLinecap={look === 'shared' ? 'round' : undefined}
      />
      {route.tip && look !== 'shared' && <path d={route.tip} fill={colour} />}
    </>
  );
}

function Label({ link: { route, label, isNew }, ink }: { link: Link; ink: Palette }): ReactNode {
  if (!label) return null;
  const width = widthOf(label, 11) + 14;
  return (
    <g transform={`translate(${route.label.x} ${route.label.y})`}>
      <rect
        x={-width / 2}
        y={-10}
        width={width}
        height={20}
        rx={10}
        fill={ink.panel}
        stroke={isNew ? ink.accent : ink.line}
      />
      <text y={4} textAnchor="middle" fontSize={11} fill={isNew ? ink.accent : ink.muted}>
        {label}
      </text>
    </g>
  );
}

/** The whole graph as it is arranged, in plain shapes and text that any viewer can show, search and copy. */
export function drawSvg(
  projectName: string,
  { scene: { bounds, variant }, nodes, links }: Drawing,
  ink: Palette,
): string {
  const area = {
    x: bounds.x - MARGIN,
    y: bounds.y - MARGIN - CAPTION,
    width: bounds.width + 2 * MARGIN,
    height: bounds.height + 4 * MARGIN + CAPTION,
  };
  const title = `${projectName}: ${variant.title}`;
  const origin = [variant.stale && t('Stale'), variant.source && sourceLabel(variant.source)]
    .filter(Boolean)
    .join(' · ');
  const markup = renderToStaticMarkup(
    <svg
      xmlns="http://www.w3.org/2000/svg"
      viewBox={`${area.x} ${area.y} ${area.width} ${area.height}`}
      width={area.width}
      height={area.height}
      fontFamily="Inter, system-ui, sans-serif"
      fontSize={12}
      fill={ink.text}
    >
      <title>{title}</title>
      <rect {...area} fill={ink.bg} />
      <text x={bounds.x} y={area.y + MARGIN + 6} fontSize={15} fontWeight={600}>
        {fitted(title, 15, bounds.width)}
      </text>
      <text x={bounds.x} y={area.y + MARGIN + 24} fill={ink.muted}>
        {origin}
      </text>
      {links.map((link) => (
        <Line key={link.id} link={link} ink={ink} />
      ))}
      {nodes.map((node) => (
        <g key={node.id} transform={`translate(${node.position.x} ${node.position.y})`}>
          {node.type === 'frame' ? <Frame frame={node} ink={ink} /> : <Card card={node} ink={ink} />}
        </g>
      ))}
      {links.map((link) => (
        <Label key={link.id} link={link} ink={ink} />
      ))}
    </svg>,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${markup.replace(NOT_XML, '\ufffd')}\n`;
}
