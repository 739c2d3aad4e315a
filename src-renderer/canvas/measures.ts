import type { NodeView } from '../../src-main/api/contract';
import { dollars, duration, percent } from '../ui/format';
import { t } from '../ui/i18n';

function points(share: number): string {
  return t('{{count}} pts', { count: Math.round(share * 100), defaultValue_one: '{{count}} pt' });
}

/** A difference under `least` would be printed as zero, or is within the clock's noise. */
export const MEASURES = {
  passRate: { label: t('Pass'), show: percent, showDelta: points, least: 0.005, good: 1 },
  latencyMs: { label: 'p50', show: duration, showDelta: duration, least: 10, good: -1 },
  costUsd: { label: t('Cost'), show: dollars, showDelta: dollars, least: 0.0005, good: -1 },
};

export type Measure = keyof typeof MEASURES;
export const MEASURE_KEYS = Object.keys(MEASURES) as Measure[];

export function figureText({ figures }: NodeView, measure: Measure): string {
  const value = figures?.[measure] ?? null;
  return value === null ? t('unknown') : MEASURES[measure].show(value);
}

export function deltaOf(
  { delta }: NodeView,
  measure: Measure,
): { text: string; tone: 'better' | 'worse' | 'muted' } | null {
  const amount = delta?.[measure] ?? null;
  const { least, good, showDelta } = MEASURES[measure];
  if (amount === null) return null;
  if (Math.abs(amount) < least) return { text: t('same'), tone: 'muted' };
  return {
    text: `${amount > 0 ? '↑' : '↓'} ${showDelta(Math.abs(amount))}`,
    tone: Math.sign(amount) === good ? 'better' : 'worse',
  };
}

export function hasFallen(node: NodeView): boolean {
  return deltaOf(node, 'passRate')?.tone === 'worse';
}

export const COLOURS = {
  none: t('Nothing'),
  passRate: t('Pass delta'),
  latencyMs: t('Latency'),
  costUsd: t('Cost'),
  traffic: t('Traffic'),
};

export type Colour = keyof typeof COLOURS;

/** A card's colour. Its `text` and a bar as long as `share` say the same without colour. */
export interface Heat {
  tone: 'accent' | 'better' | 'worse' | 'muted';
  /** Of the largest value in the variant. */
  share: number;
  text: string;
}

export function heatsOf(nodes: NodeView[], colour: Colour): Map<string, Heat> {
  if (colour === 'none') return new Map();
  const valued = nodes.flatMap((node) => {
    const value = colour === 'traffic' ? node.traffic : (colour === 'passRate' ? node.delta : node.figures)?.[colour];
    return typeof value === 'number' && node.kind !== 'main' ? [{ node, value }] : [];
  });
  const most = valued.reduce((largest, { value }) => Math.max(largest, Math.abs(value)), 0);
  return new Map(
    valued.map(({ node, value }): [string, Heat] => {
      const share = most > 0 ? Math.abs(value) / most : 0;
      if (colour !== 'passRate')
        return [
          node.id,
          { tone: 'accent', share, text: colour === 'traffic' ? percent(value) : figureText(node, colour) },
        ];
      const delta = deltaOf(node, colour)!;
      return [node.id, { ...delta, share: delta.tone === 'muted' ? 0 : share }];
    }),
  );
}

/** What a collapsed group shows of its members: the worst fall, or else the largest value. */
export function hottest(heats: (Heat | undefined)[]): Heat | undefined {
  const weight = ({ tone, share }: Heat): number => share + Number(tone === 'worse') * 2;
  return heats.filter((heat) => heat !== undefined).sort((left, right) => weight(right) - weight(left))[0];
}
