import { useEffect, useState, type ReactNode } from 'react';
import type { ChatView } from '../../src-main/api/contract';
import type { Trace } from '../../src-main/core/trace/events';
import { api } from '../state/api';
import { showProblem } from '../state/view';
import { TraceViewer } from '../traces/trace-viewer';
import { Pending } from '../ui/notes';

export function ChatTrace({
  chat: { revision, state },
  event,
}: {
  chat: ChatView;
  event: number | undefined;
}): ReactNode {
  const [trace, setTrace] = useState<Trace>();
  useEffect(() => void api.getChatTrace().then(setTrace, showProblem), [revision]);
  if (!trace) return <Pending problem={undefined} />;
  return <TraceViewer trace={trace} initialEvent={event} live={state.kind === 'working'} />;
}
