import './playground.css';
import { Plus, Save } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ChatView, ReplayDraft } from '../../src-main/api/contract';
import { LiveGraph } from '../canvas/live-graph';
import { api } from '../state/api';
import { useCommands } from '../state/commands';
import { useQuery } from '../state/use-query';
import { attempt, selectStep } from '../state/view';
import { useProject, useSelectedStep } from '../state/workspace';
import { Button, Segments } from '../ui/controls';
import { dollars, sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { Empty, Facts, Warnings } from '../ui/notes';
import { putAway, setDraft, useChat } from './chat';
import { ChatTrace } from './chat-trace';
import { Composer } from './composer';
import { SaveDialog } from './save-dialog';
import { StartDialog } from './start-dialog';
import { Transcript } from './transcript';

const MOST_OPENERS = 4;
const PANES = [
  { value: 'chat', label: t('Conversation') },
  { value: 'trace', label: t('Trace') },
];

function Openers({ onPick }: { onPick: (message: string) => void }): ReactNode {
  const tasks = useQuery('getTasks', []).data?.tasks ?? [];
  const every = Math.ceil(tasks.length / MOST_OPENERS);
  return (
    <div className="chat-openers scroll">
      <Empty
        title={t('Try this variant yourself')}
        text={t(
          'Lookups are live and writes are only recorded. A conversation counts towards no verdict until you save it as a task.',
        )}
      >
        <div className="stack">
          {tasks
            .filter((_, index) => index % every === 0)
            .map(
              ({
                task: {
                  id,
                  turns: [message = ''],
                },
              }) => (
                <button key={id} type="button" className="card clip" title={message} onClick={() => onPick(message)}>
                  {message}
                </button>
              ),
            )}
        </div>
      </Empty>
    </div>
  );
}

function Sidebar({ chat, variant }: { chat: ChatView | null; variant: string | undefined }): ReactNode {
  const isPaid = chat && !chat.source.demo;
  return (
    <aside className="card padded stack scroll" aria-label={t('Nodes at work')} tabIndex={0}>
      <h3>{t('Nodes at work')}</h3>
      {variant && <LiveGraph variant={variant} active={chat?.active ?? []} used={chat?.used ?? []} />}
      <Facts
        facts={{
          [t('Model')]: chat && sourceLabel(chat.source),
          [t('Spent')]: chat && (isPaid ? dollars(chat.spentUsd) : t('Nothing: the demo model is free')),
          [t('Cap')]: isPaid && chat.spentUsd !== null && dollars(chat.maxCostUsd),
        }}
      />
      <Warnings texts={chat?.notices ?? []} />
    </aside>
  );
}

export function PlaygroundScreen(): ReactNode {
  const { steps } = useProject();
  const selected = useSelectedStep();
  const chat = useChat();
  const [tracing, setTracing] = useState<{ chat: number; event?: number }>();
  const [opening, setOpening] = useState<string>();
  const [draft, setTaskDraft] = useState<ReplayDraft>();
  const variant = chat?.variant ?? selected.id;
  const isInPlan = steps.some(({ id }) => id === variant);
  const showsTrace = chat !== null && tracing?.chat === chat.id;
  const canSave = chat !== null && chat.state.kind !== 'working' && chat.items.length > 0;
  const save = (): Promise<void> => attempt(async () => setTaskDraft(await api.draftChatTask()));
  const showPane = (pane: string): void => setTracing(chat && pane === 'trace' ? { chat: chat.id } : undefined);
  const group = t('Playground');
  useCommands([
    {
      id: 'playground.new',
      title: t('New conversation'),
      group,
      keys: 'mod+n',
      inFields: true,
      disabled: !chat,
      run: () => chat && putAway(chat),
    },
    {
      id: 'playground.save',
      title: t('Save as a task'),
      group,
      keys: 'mod+s',
      inFields: true,
      disabled: !canSave,
      run: save,
    },
    {
      id: 'playground.trace',
      title: t('Switch between conversation and trace'),
      group,
      keys: 'mod+j',
      inFields: true,
      disabled: !chat,
      run: () => showPane(showsTrace ? 'chat' : 'trace'),
    },
  ]);

  function open(message: string): void {
    setDraft(message);
    setOpening(message);
  }

  return (
    <>
      <header className="bar">
        <select
          className="chat-variant"
          aria-label={t('Variant')}
          value={variant}
          disabled={chat !== null}
          onChange={(event) => selectStep(event.target.value)}
        >
          {!isInPlan && <option>{variant}</option>}
          {steps.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
        {chat && (
          <Segments label={t('Show')} options={PANES} value={showsTrace ? 'trace' : 'chat'} onChange={showPane} />
        )}
        <Button className="push" icon={Save} disabled={!canSave} onClick={save}>
          {t('Save as a task')}…
        </Button>
        <Button icon={Plus} disabled={!chat} onClick={() => chat && putAway(chat)}>
          {t('New conversation')}
        </Button>
      </header>
      {showsTrace ? (
        <ChatTrace chat={chat} event={tracing.event} />
      ) : (
        <div className="playground">
          <section className="card chat" aria-label={group}>
            {chat ? (
              <Transcript chat={chat} onOpen={(event) => setTracing({ chat: chat.id, event })} />
            ) : (
              <Openers onPick={open} />
            )}
            <Composer chat={chat} onStart={open} />
          </section>
          <Sidebar chat={chat} variant={isInPlan ? variant : undefined} />
        </div>
      )}
      {opening !== undefined && (
        <StartDialog variant={variant} message={opening} onClose={() => setOpening(undefined)} />
      )}
      {draft && <SaveDialog draft={draft} onClose={() => setTaskDraft(undefined)} />}
    </>
  );
}
