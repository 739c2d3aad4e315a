import {
  Bot,
  CircleQuestionMark,
  Code,
  Diamond,
  FileDiff,
  FileText,
  ListChecks,
  MessageSquare,
  OctagonX,
  ShieldCheck,
  Shrink,
  Stamp,
  User,
  Webhook,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { TraceEvent } from '../../src-main/core/trace/events';
import { t } from '../ui/i18n';
import { describeStep } from './step-words';
import { isCall, type Step } from './steps';

const ICONS: Record<TraceEvent['kind'], LucideIcon> = {
  user: User,
  model: Diamond,
  tool: Code,
  agent: Bot,
  skill: FileText,
  stop: OctagonX,
  reply: MessageSquare,
  plan: ListChecks,
  question: CircleQuestionMark,
  approval: Stamp,
  hook: Webhook,
  verifier: ShieldCheck,
  compaction: Shrink,
  outcome: FileDiff,
};

export function StepLabel({ step }: { step: Step }): ReactNode {
  const { event } = step;
  const Icon = ICONS[event.kind];
  const { name, note } = describeStep(step);
  return (
    <>
      <Icon className={`event-icon event-${event.kind}`} />
      <span className="clip">
        {event.kind === 'tool' ? <code>{name}</code> : <b>{name}</b>}{' '}
        {isCall(event) && event.isError && <span className="worse">{t('error')} </span>}
        <span className="muted">{note}</span>
      </span>
    </>
  );
}
