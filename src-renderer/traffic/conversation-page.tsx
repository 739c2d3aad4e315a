import { ArrowLeft, Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ConversationView } from '../../src-main/api/contract';
import { useCommands } from '../state/commands';
import { useQuery } from '../state/use-query';
import { TraceViewer } from '../traces/trace-viewer';
import { Button } from '../ui/controls';
import { dollars } from '../ui/format';
import { t } from '../ui/i18n';
import { Pending } from '../ui/notes';
import { type Filter, showConversation, showTrafficDialog, useTraffic } from './traffic-view';
import { compact, lasting, moment, tokensIn } from './wording';

/** The call that made the conversation match. */
function firstMatch({ trace }: ConversationView, { agent, skill, tool, hasError }: Filter): number | undefined {
  const name = tool ?? skill ?? agent;
  if (!name && !hasError) return undefined;
  return trace.events.find((event) => 'name' in event && (!name || event.name === name) && (!hasError || event.isError))
    ?.id;
}

export function ConversationPage({ id }: { id: number }): ReactNode {
  const { data: conversation, problem } = useQuery('getConversation', [id]);
  const filter = useTraffic((traffic) => traffic.filter);
  const [back, replay] = [() => showConversation(null), () => showTrafficDialog('replay')];
  useCommands([
    { id: 'traffic.back', title: t('Back to all conversations'), group: t('Traffic'), keys: 'escape', run: back },
    { id: 'traffic.replay', title: t('Replay as a task…'), group: t('Traffic'), keys: 'r', run: replay },
  ]);
  return (
    <>
      <header className="bar">
        <Button icon={ArrowLeft} onClick={back}>
          {t('Conversations')}
        </Button>
        <h2 className="clip grow">{conversation && (conversation.title || t('No text recorded'))}</h2>
        {conversation && (
          <span className="secondary wide-only">
            {[
              moment(conversation.startedAt),
              conversation.durationMs > 0 && lasting(conversation.durationMs),
              t('{{input}} tokens in, {{output}} out', {
                input: compact(tokensIn(conversation.tokens)),
                output: compact(conversation.tokens.output),
              }),
              conversation.costUsd !== null && dollars(conversation.costUsd),
            ]
              .filter(Boolean)
              .join(' · ')}
          </span>
        )}
        <Button look="accent" icon={Repeat} disabled={!conversation} onClick={replay}>
          {t('Replay as a task…')}
        </Button>
      </header>
      {conversation ? (
        <TraceViewer
          trace={conversation.trace}
          conversation={id}
          find={filter.text?.trim().split(/\s+/)[0]}
          initialEvent={firstMatch(conversation, filter)}
        />
      ) : (
        <Pending problem={problem} />
      )}
    </>
  );
}
