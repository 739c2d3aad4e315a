import type { Agent } from '../../project/types';
import { oneLine, sentencesOf, shorten } from '../../text';

const LONGEST_DESCRIPTION = 1024;
const SAYS_WHEN =
  /\b(use|used|invoke|call)\b.{0,40}\b(when|whenever|for|to|after|before|if|proactively)\b|\bwhen(ever)?\b|用于|适用|时使用/i;

/** A description that meets the spec, and the original where some of it did not fit. */
export function describeSkill({ name, description: written }: Agent): { description: string; overflow: string | null } {
  const original = written.replaceAll('\\n', '\n').trim();
  const whole = oneLine(original);
  const lead = whole
    .replace(/<\/?[a-z][\w-]*>.*/i, (rest) =>
      /^<example/i.test(rest) ? '' : rest.replace(/<\/?([a-z][\w-]*)>/gi, '$1'),
    )
    .replace(/\s*(\b(for )?examples?( include)?:?)?[\s-]*$/i, (tail) => (/<example/i.test(whole) ? '' : tail))
    .replaceAll('<', '‹')
    .replaceAll('>', '›');
  const isChinese = /\p{Script=Han}/u.test(lead);
  const trigger = isChinese
    ? '需要这类工作时使用。'
    : `Use when a request calls for ${oneLine(name.replace(/[-_<>]+/g, ' '))} work.`;
  const room = LONGEST_DESCRIPTION - shorten(trigger, 200).length - 2;
  let fitted = '';
  for (const sentence of sentencesOf(lead)) {
    const longer = fitted === '' || isChinese ? fitted + sentence : `${fitted} ${sentence}`;
    if (longer.length > room && fitted !== '') break;
    fitted = shorten(longer, room);
  }
  const summary = (lead.length <= room ? lead : fitted).replace(/\b(this) (?:sub)?agent\b/gi, '$1 skill');
  const stop = summary === '' || /[.!?。！？…]$/.test(summary) ? '' : isChinese ? '。' : '.';
  return {
    description: SAYS_WHEN.test(summary) ? summary : `${summary}${stop} ${shorten(trigger, 200)}`.trim(),
    overflow: lead === whole && lead.length <= room ? null : original,
  };
}

/** An agent's prompt is literal, but a skill fills in `$1` and `$ARGUMENTS`, and runs `` !`command` `` and ```` ```! ```` blocks. */
export function keepLiteral(text: string): string {
  return text
    .replace(/(?<!\\)\$(?=\d|ARGUMENTS)/g, '\\$')
    .replace(/(?<=^|\s)!(?=`)/gm, '!\\')
    .replace(/```!/g, '```\\!');
}
