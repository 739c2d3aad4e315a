import { addressOf } from '../../project/origin';
import { isOwnTool, parseMcpName, parseToolRule, WRITE_TOOLS } from '../../project/tool-names';
import type { Agent } from '../../project/types';
import { listNames } from '../../text';
import type { BoundaryLine } from '../change';
import { isLookup } from './shortcuts';

/** Whether a tool can change something. A whole server may hold anything. */
export function canWrite(tool: string): boolean {
  return (
    WRITE_TOOLS.includes(parseToolRule(tool).tool) ||
    (isOwnTool(tool) && (!isLookup(tool) || parseMcpName(tool)?.tool === null))
  );
}

/** What it means for a subagent that it now follows a skill, where it used to delegate. */
export function callerGrantLine(caller: Agent, skill: string, added: string[], denied: string[]): BoundaryLine {
  const writers = added.filter(canWrite);
  const sentences = [
    `\`${caller.name}\` now follows the skill itself${added.length > 0 ? `, and gains ${listNames(added, 20)}` : ''}.`,
    writers.length > 0 && `It can use ${listNames(writers)} in all of its work.`,
    denied.length > 0 && `It is denied ${listNames(denied)}, so steps that need that will fail.`,
  ];
  const rules = [
    writers.length > 0 && `Use ${listNames(writers, 20)} only while following the \`${skill}\` skill.`,
    denied.length > 0 && `You cannot use ${listNames(denied)}. Where a step needs it, say so and stop.`,
  ].filter(Boolean);
  const line = {
    id: `caller:${caller.id}`,
    title: `${caller.name} delegated to it`,
    message: sentences.filter(Boolean).join(' '),
    evidence: [{ path: caller.path }],
  };
  if (rules.length === 0) return { ...line, status: 'changed' };
  const rule = { path: addressOf(caller), text: rules.join(' ') };
  return { ...line, status: 'lost', rule, guard: { agents: [caller.callName] } };
}
