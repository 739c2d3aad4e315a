import { ChevronRight, Copy } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { contextAt, type ModelContext } from '../../src-main/api/trace-context';
import type { TraceEvent } from '../../src-main/core/trace/events';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { indentIfJson, toJson } from './step-words';
import { copy, TextView } from './text-view';

const MESSAGES_AT_ONCE = 30;

type Content = ModelContext['messages'][number]['content'];

function textOf(content: Content): string {
  if (typeof content === 'string') return content;
  return content
    .map((block) => {
      if (block.type === 'text') return block.text;
      if (block.type === 'tool_use') return `${block.name} ${toJson(block.input)}`;
      if (block.type === 'tool_result') return indentIfJson(textOf((block.content ?? '') as Content));
      return block.type === 'image' ? t('[an image]') : toJson(block);
    })
    .join('\n\n');
}

function speakerOf({ role, content }: ModelContext['messages'][number]): string {
  if (role !== 'user') return t('Model');
  return typeof content !== 'string' && content[0]?.type === 'tool_result' ? t('Tool results') : t('User');
}

function Part({
  title,
  note,
  startsOpen = false,
  children,
}: {
  title: string;
  note: string;
  startsOpen?: boolean;
  children: ReactNode;
}): ReactNode {
  const [isOpen, setIsOpen] = useState(startsOpen);
  return (
    <div className="context-part">
      <button type="button" className="row" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <ChevronRight className="disclosure" />
        <b className="nowrap">{title}</b>
        <span className="muted clip">{note.slice(0, 200)}</span>
      </button>
      {isOpen && children}
    </div>
  );
}

/** The request that a model call sent. For any other step, that of the call which asked for it. */
export function ContextView({ event, events }: { event: TraceEvent; events: TraceEvent[] }): ReactNode {
  const id = event.kind === 'model' ? event.id : 'requestedBy' in event ? event.requestedBy : undefined;
  const context = useMemo(() => (id === undefined ? null : contextAt(events, id)), [events, id]);
  const [shown, setShown] = useState(MESSAGES_AT_ONCE);
  if (id === undefined)
    return <p className="secondary">{t('No model call belongs to this step. Choose a model call or a tool call.')}</p>;
  if (!context)
    return (
      <p className="secondary">
        {t(
          'This trace does not record its requests, as imported traffic never does. Input shows what was new at this step.',
        )}
      </p>
    );

  const { system, tools, messages } = context;
  const hidden = Math.max(0, messages.length - shown);
  const systemText = textOf(system);
  return (
    <div>
      <p className="row secondary context-head">
        <span className="grow">
          {id === event.id
            ? t('The request, as it was sent.')
            : t('The request that led to this call, as it was sent.')}
        </span>
        <Button small icon={Copy} onClick={() => copy(toJson(context))}>
          {t('Copy as JSON')}
        </Button>
      </p>
      <Part title={t('System prompt')} note={systemText}>
        <TextView text={systemText} />
      </Part>
      <Part
        title={t('{{count}} tools', { count: tools.length, defaultValue_one: '{{count}} tool' })}
        note={tools.map((tool) => tool.name).join(', ')}
      >
        {tools.map((tool) => (
          <Part
            key={tool.name}
            title={tool.name}
            note={tool.defer_loading ? t('deferred: out of view until a search finds it') : (tool.description ?? '')}
          >
            <TextView text={toJson(tool)} />
          </Part>
        ))}
      </Part>
      {hidden > 0 && (
        <Button look="link" onClick={() => setShown(shown * 4)}>
          {t('Show earlier messages ({{hidden}})', { hidden })}
        </Button>
      )}
      {messages.slice(hidden).map((message, index, list) => {
        const text = textOf(message.content);
        return (
          <Part
            key={`${id} ${hidden + index}`}
            title={speakerOf(message)}
            note={text}
            startsOpen={index === list.length - 1}
          >
            <TextView text={text} />
          </Part>
        );
      })}
    </div>
  );
}
