import type { ChatItem, ChatView } from '../../api/contract';
import type { Line, Terminal } from './terminal';

const OUTCOME_NOTES = { done: '', failed: ' failed', recorded: ' recorded, not sent', unanswered: ' has no fixture' };

function noteOf(item: ChatItem): Line | null {
  if (item.kind === 'stop') return [['unclear', `Stopped: ${item.text}`]];
  if (item.kind === 'sent-back') return [['unclear', 'The verifier sent that answer back.']];
  if (item.kind !== 'step') return null;
  return [['dim', `${'  '.repeat(item.depth + 1)}${item.of} ${item.name}${OUTCOME_NOTES[item.outcome]}`]];
}

/** Prints each part of a conversation once: replies as they stream, and steps on stderr. */
export class ChatPrinter {
  private readonly terminal: Terminal;
  private readonly done = new Set<string>();
  private readonly written = new Map<number, number>();

  constructor(terminal: Terminal) {
    this.terminal = terminal;
  }

  print({ items }: ChatView): void {
    for (const item of items.filter(({ kind, id }) => !this.done.has(`${kind} ${id}`))) {
      if (item.kind === 'reply') {
        const from = this.written.get(item.id);
        const speaker = from === undefined && item.speaker ? `${item.speaker}: ` : '';
        this.terminal.stream(`${speaker}${item.text.slice(from)}${item.isOpen ? '' : '\n'}`);
        this.written.set(item.id, item.text.length);
        // Nothing may cut into a line that is still being written.
        if (item.isOpen) return;
      }
      // A tool's outcome is known only at its end. A subagent is named as it starts, above its own steps.
      if (item.kind === 'step' && item.of === 'tool' && item.isOpen) continue;
      const note = noteOf(item);
      if (note) this.terminal.tell(note);
      this.done.add(`${item.kind} ${item.id}`);
    }
  }
}
