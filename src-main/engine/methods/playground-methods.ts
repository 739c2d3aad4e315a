import type { PlaygroundApi } from '../../api/contract';
import { asReplayable } from '../../core/playground/replayable';
import { LoopfoldError } from '../../core/problem';
import { freeName, slugOf } from '../../core/text';
import { replayOf } from '../../core/traffic/replay/replay';
import { planChat, refuseUnsafe } from '../playground/chat-plan';
import type { ChatSession } from '../playground/chat-session';
import type { MethodContext, OpenProject } from './open-project';

const PLAYGROUND_TAG = 'playground';
const ID_WORDS = 4;

export function playgroundMethods({ current, refreshed, events }: MethodContext): PlaygroundApi {
  const sessions = new WeakMap<OpenProject, ChatSession>();
  let count = 0;

  function session(): ChatSession {
    const own = sessions.get(current());
    if (own) return own;
    throw new LoopfoldError({
      code: 'no-chat',
      message: 'No conversation has begun.',
      nextStep: 'Send a message first.',
    });
  }

  return {
    estimateChat: async (options) => planChat(refreshed().workspace, options).estimate,
    async startChat(options, message) {
      if (message.trim() === '')
        throw new LoopfoldError({
          code: 'bad-reply',
          message: 'The message is empty.',
          nextStep: 'Write something, then send it.',
        });
      // The SDK is loaded only by those who run something.
      const { ChatSession: Session } = await import('../playground/chat-session');
      const project = refreshed();
      const plan = planChat(project.workspace, options);
      refuseUnsafe(plan);
      const id = ++count;
      const previous = sessions.get(project);
      const chat = new Session(
        id,
        plan,
        message,
        (state) => id === count && events.activity({ topic: 'playground', state }),
      );
      sessions.set(project, chat);
      const close = (): Promise<void> => chat.cancel();
      project.closers.add(close);
      void chat.ended.then(() => project.closers.delete(close) && events.changed());
      events.activity({ topic: 'playground', state: chat.view() });
      events.changed();
      await previous?.cancel();
      return chat.settled();
    },
    replyInChat: async (reply) => session().reply(reply),
    cancelChat: async () => sessions.get(current())?.cancel(),
    getChat: async () => sessions.get(current())?.view() ?? null,
    getChatTrace: async () => session().trace(),
    async draftChatTask() {
      const { workspace } = current();
      const chat = session();
      const { agents, skills } = chat.plan.variant.project;
      const { task, ...draft } = replayOf(asReplayable(chat.trace()), {
        id: PLAYGROUND_TAG,
        agents: agents.map(({ callName }) => callName),
        skills: skills.map(({ callName }) => callName),
        secrets: workspace.secrets.map(({ value }) => value),
      });
      const taken = new Set(workspace.taskFiles.suite(workspace.newest.project).map((entry) => entry.task.id));
      const id = freeName(slugOf(task.turns[0]?.split(' ', ID_WORDS).join(' ') ?? '') || PLAYGROUND_TAG, (candidate) =>
        taken.has(candidate),
      );
      const { customer, time } = chat.world;
      return { ...draft, task: { ...task, id, tags: [PLAYGROUND_TAG], customer, time } };
    },
  };
}
