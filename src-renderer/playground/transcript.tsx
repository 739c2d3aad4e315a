import { memo, type ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import type { ChatItem, ChatView } from '../../src-main/api/contract';
import { Badge } from '../ui/badge';
import { DEMO_LABEL } from '../ui/format';
import { t } from '../ui/i18n';
import { KINDS } from '../ui/kinds';
import { Warnings } from '../ui/notes';

type Step = Extract<ChatItem, { kind: 'step' }>;

const OUTCOME_BADGES: Record<Step['outcome'], ReactNode> = {
  done: null,
  failed: <Badge tone="worse">{t('Failed')}</Badge>,
  recorded: <Badge>{t('Recorded, not sent')}</Badge>,
  unanswered: <Badge tone="unclear">{t('No fixture')}</Badge>,
};

/** A model's link or image is shown with its address, and is neither followed nor fetched. */
const INERT: Components = {
  a: ({ children, href }) => (
    <>
      {children} <code>{href}</code>
    </>
  ),
  img: ({ alt, src }) => (
    <>
      {alt} <code>{src}</code>
    </>
  ),
};

const Reply = memo(({ text }: { text: string }) => <Markdown components={INERT}>{text}</Markdown>);

function StepLine({ step, onOpen }: { step: Step; onOpen: () => void }): ReactNode {
  const { icon: Icon } = KINDS[step.of === 'tool' ? 'server' : step.of];
  return (
    <button
      type="button"
      className="row chat-step"
      style={{ marginLeft: 16 * step.depth }}
      data-open={step.isOpen}
      title={t('Show in the trace')}
      onClick={onOpen}
    >
      <Icon />
      <span className="clip">{step.name}</span>
      {step.isOpen ? '…' : OUTCOME_BADGES[step.outcome]}
    </button>
  );
}

function Item({ item, chat, onOpen }: { item: ChatItem; chat: ChatView; onOpen: (event: number) => void }): ReactNode {
  switch (item.kind) {
    case 'user':
      return <p className="chat-user">{item.text}</p>;
    case 'reply':
      return (
        <div className="chat-reply">
          <small>{[item.speaker ?? t('Main loop'), chat.source.demo && DEMO_LABEL].filter(Boolean).join(' · ')}</small>
          <Reply text={item.text} />
        </div>
      );
    case 'question':
      return (
        item.answer !== null && (
          <>
            <p className="chat-question">{item.text}</p>
            <p className="chat-user">{item.answer}</p>
          </>
        )
      );
    case 'approval':
      return (
        !item.isOpen && (
          <small>
            {item.approved
              ? t('You allowed {{name}}.', { name: item.name })
              : t('You refused {{name}}.', { name: item.name })}
          </small>
        )
      );
    case 'sent-back':
      return <small>{t('The verifier sent an answer back.')}</small>;
    case 'stop':
      return <Warnings texts={[item.text]} />;
    case 'step':
      return <StepLine step={item} onOpen={() => onOpen(item.id)} />;
  }
}

export function Transcript({ chat, onOpen }: { chat: ChatView; onOpen: (event: number) => void }): ReactNode {
  return (
    <div
      className="scroll chat-scroll"
      role="log"
      aria-label={t('Conversation')}
      aria-busy={chat.state.kind === 'working'}
      tabIndex={0}
    >
      <div className="chat-items">
        {chat.items.map((item) => (
          <Item key={item.id} item={item} chat={chat} onOpen={onOpen} />
        ))}
        {chat.state.kind === 'working' && <small>{t('Working…')}</small>}
      </div>
    </div>
  );
}
