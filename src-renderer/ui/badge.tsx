import './badge.css';
import { ArrowDown, ArrowUp, Check, X, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from './i18n';

export type Tone = 'plain' | 'accent' | 'better' | 'worse' | 'unclear';

export function Badge({
  tone = 'plain',
  icon: Icon,
  children,
}: {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}): ReactNode {
  return (
    <span className={`badge tone-${tone}`}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

export const OUTCOMES = {
  holds: { word: t('Holds'), tone: 'better', icon: Check },
  worse: { word: t('Worse'), tone: 'worse', icon: ArrowDown },
  unclear: { word: t('Unclear'), tone: 'unclear', icon: undefined },
  better: { word: t('Better'), tone: 'better', icon: ArrowUp },
  faster: { word: t('Faster'), tone: 'better', icon: ArrowDown },
  slower: { word: t('Slower'), tone: 'worse', icon: ArrowUp },
  cheaper: { word: t('Cheaper'), tone: 'better', icon: ArrowDown },
  dearer: { word: t('Dearer'), tone: 'worse', icon: ArrowUp },
  higher: { word: t('Higher'), tone: 'plain', icon: ArrowUp },
  lower: { word: t('Lower'), tone: 'plain', icon: ArrowDown },
  same: { word: t('Same'), tone: 'plain', icon: undefined },
  unrun: { word: t('Not run'), tone: 'plain', icon: undefined },
  pass: { word: t('Pass'), tone: 'better', icon: Check },
  fail: { word: t('Fail'), tone: 'worse', icon: X },
  kept: { word: t('Kept'), tone: 'plain', icon: undefined },
  changed: { word: t('Changed'), tone: 'plain', icon: undefined },
  lost: { word: t('Lost'), tone: 'worse', icon: ArrowDown },
} as const;

export type Outcome = keyof typeof OUTCOMES;

export function OutcomeBadge({ outcome, detail }: { outcome: Outcome; detail?: string }): ReactNode {
  const { word, tone, icon } = OUTCOMES[outcome];
  return (
    <Badge tone={tone} icon={icon}>
      {detail ? `${word}: ${detail}` : word}
    </Badge>
  );
}
