// The two failings that the scripted model shares with real ones: it takes a shortcut that no rule forbids, and it
// loses detail when it sums a request up for someone else.
import type { Conversation } from './conversation';
import type { Details } from './details';
import { draw } from './draw';
import type { Flow } from './flows/flow';

const SHORTCUT_RATE = 0.6;
const LOST_DETAIL_RATE = 0.4;

/** Lines, with the indented continuation of a bullet joined on. */
function rulesIn({ system, loadedSkills }: Conversation): string[] {
  return [system, ...loadedSkills.values()].flatMap((text) => text.replace(/\r?\n[ \t]+(?![\s*-])/g, ' ').split('\n'));
}

export function takesShortcut({ shortcut, keyTool }: Flow, conversation: Conversation, seed: number): boolean {
  const { tools, exchanges, turns } = conversation;
  if (!shortcut || !tools.has(shortcut.tool) || tools.has(keyTool)) return false;
  // The choice is made once a turn: later requests may come with another seed.
  if (exchanges.length > 0) return exchanges.some((exchange) => exchange.tool === shortcut.tool);
  return !rulesIn(conversation).some(shortcut.forbiddenBy) && draw(seed, ['shortcut', turns]) < SHORTCUT_RATE;
}

export function writeHandoff(flow: Flow, details: Details, { turns }: Conversation, seed: number): string {
  const lost = flow.easilyLost && draw(seed, ['handoff', turns]) < LOST_DETAIL_RATE ? { [flow.easilyLost]: '' } : {};
  return flow.handoff({ ...details, ...lost });
}
