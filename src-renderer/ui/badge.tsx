import './badge.css';
import { ArrowDown, ArrowUp, Check, X, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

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
  holds: { word: 'Holds', tone: 'better', icon: Check },
  worse: { word: 'Worse', tone: 'worse', icon: ArrowDown },
  unclear: { word: 'Unclear', tone: 'unclear', icon: undefined },
  better: { word: 'Better', tone: 'better', icon: ArrowUp },
  faster: { word: 'Faster', tone: 'better', icon: ArrowDown },
  slower: { word: 'Slower', tone: 'worse', icon: ArrowUp },
  cheaper: { word: 'Cheaper', tone: 'better', icon: ArrowDown },
  dearer: { word: 'Dearer', tone: 'worse', icon: ArrowUp },
  higher: { word: 'Higher', tone: 'plain', icon: ArrowUp },
  lower: { word: 'Lower', tone: 'plain', icon: ArrowDown },
  same: { word: 'Same', tone: 'plain', icon: undefined },
  unrun: { word: 'Not run', tone: 'plain', icon: undefined },
  pass: { word: 'Pass', tone: 'better', icon: Check },
  fail: { word: 'Fail', tone: 'worse', icon: X },
  kept: { word: 'Kept', tone: 'plain', icon: undefined },
  changed: { word: 'Changed', tone: 'plain', icon: undefined },
  lost: { word: 'Lost', tone: 'worse', icon: ArrowDown },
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
