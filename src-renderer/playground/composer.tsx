import { CornerDownLeft, Square } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { ChatState, ChatView } from '../../src-main/api/contract';
import type { Question } from '../../src-main/core/trace/events';
import { Button, Choice } from '../ui/controls';
import { t } from '../ui/i18n';
import { ProblemNote, Prose } from '../ui/notes';
import { cancel, putAway, reply, setDraft, usePlayground } from './chat';

type StateOf<Kind> = Extract<ChatState, { kind: Kind }>;

const ENDINGS: Record<StateOf<'ended'>['reason'], string> = {
  finished: t('The conversation has ended.'),
  stopped: t('The conversation has ended.'),
  failed: t('The conversation has ended.'),
  cancelled: t('Cancelled. The trace so far is kept.'),
  cap: t('The cap was reached. A new conversation can have a higher one.'),
};

function Approval({ state: { tool, args, text } }: { state: StateOf<'approval'> }): ReactNode {
  return (
    <section className="stack" aria-label={t('Approval')}>
      <h3>{t('Allow {{name}}?', { name: tool })}</h3>
      <p className="secondary">
        <Prose text={text} />
      </p>
      <pre className="note tone-plain scroll" tabIndex={0}>
        {JSON.stringify(args, null, 2)}
      </pre>
      <div className="row">
        {/* A key that was meant for the message box must not approve anything. */}
        <Button autoFocus className="push" onClick={() => reply(false)}>
          {t('Refuse')}
        </Button>
        <Button look="primary" onClick={() => reply(true)}>
          {t('Allow')}
        </Button>
      </div>
    </section>
  );
}

/** Choosing options writes the answer into the box, where it can still be reworded. */
function Questions({ questions }: { questions: Question[] }): ReactNode {
  const [chosen, setChosen] = useState<string[][]>(() => questions.map(() => []));

  function choose(index: number, label: string, isOn: boolean): void {
    const others = questions[index]?.multiSelect ? (chosen[index] ?? []).filter((other) => other !== label) : [];
    const next = chosen.with(index, isOn ? [...others, label] : others);
    const lead = (at: number): string => (questions.length > 1 ? `${questions[at]?.question} ` : '');
    setChosen(next);
    setDraft(next.flatMap((labels, at) => (labels.length > 0 ? lead(at) + labels.join(', ') : [])).join('\n'));
  }

  return questions.map(({ question, options, multiSelect }, index) => (
    <fieldset key={index} className="stack" aria-label={question}>
      <h3>{question}</h3>
      {options.map(({ label, description }) => (
        <Choice
          key={label}
          label={label}
          hint={description}
          group={multiSelect ? undefined : `question-${index}`}
          checked={chosen[index]?.includes(label) ?? false}
          onChange={(isOn) => choose(index, label, isOn)}
        />
      ))}
    </fieldset>
  ));
}

function MessageBox({ state, onSend }: { state: ChatState | undefined; onSend: (text: string) => void }): ReactNode {
  const draft = usePlayground((playground) => playground.draft);
  const box = useRef<HTMLTextAreaElement>(null);
  const isWorking = state?.kind === 'working';
  const canSend = !isWorking && draft.trim() !== '';
  useEffect(() => box.current?.focus(), [isWorking]);
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (canSend) onSend(draft);
      }}
    >
      {state?.kind === 'question' && <Questions key={state.text} questions={state.questions} />}
      <div className="row">
        <textarea
          ref={box}
          className="grow"
          aria-label={t('Message')}
          placeholder={
            state?.kind === 'question' ? t('Choose above, or write your own answer') : t('Write as a user would')
          }
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={(event) => {
            // While Chinese is being typed, Enter picks a character.
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        {isWorking ? (
          <Button key="cancel" icon={Square} onClick={cancel}>
            {t('Cancel')}
          </Button>
        ) : (
          <Button key="send" look="primary" type="submit" icon={CornerDownLeft} disabled={!canSend}>
            {t('Send')}
          </Button>
        )}
      </div>
    </form>
  );
}

export function Composer({ chat, onStart }: { chat: ChatView | null; onStart: (message: string) => void }): ReactNode {
  return (
    <footer className="chat-composer stack">
      {chat?.state.kind === 'ended' ? (
        <>
          <ProblemNote problem={chat.state.problem} />
          <div className="row">
            <p className="grow muted" role="status">
              {ENDINGS[chat.state.reason]}
            </p>
            <Button autoFocus look="accent" onClick={() => putAway(chat)}>
              {t('Start another')}
            </Button>
          </div>
        </>
      ) : chat?.state.kind === 'approval' ? (
        <Approval state={chat.state} />
      ) : (
        <MessageBox state={chat?.state} onSend={chat ? reply : onStart} />
      )}
    </footer>
  );
}
