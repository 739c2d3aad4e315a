import { priceOf } from '../../loop/pricing';
import { MANIFEST_PATH } from '../../project/manifest';
import { frontmatterOf } from '../../project/markdown-file';
import type { Agent, Project } from '../../project/types';
import { listNames, plural } from '../../text';
import type { Evidence, TextCalls } from '../callers/text-calls';
import type { BoundaryLine } from '../change';
import { unique } from '../../collections';

const STATUS_ORDER: BoundaryLine['status'][] = ['lost', 'changed', 'kept'];

export function worstFirst(lines: Iterable<BoundaryLine>): BoundaryLine[] {
  return [...lines].sort((first, second) => STATUS_ORDER.indexOf(first.status) - STATUS_ORDER.indexOf(second.status));
}

/** Cites a frontmatter field by its line. */
export function citeField(project: Project, agent: Agent, key: string): Evidence[] {
  if (agent.origin?.kind === 'manifest') return [{ path: MANIFEST_PATH, line: agent.origin.line }];
  if (agent.origin?.kind === 'code') return [{ path: agent.path, line: agent.origin.line }];
  const file = project.tree.files.get(agent.path);
  const span = file && frontmatterOf(file)?.spans.get(key);
  if (!span) return [{ path: agent.path }];
  const text = file.text?.split(/\r?\n/, span.to).slice(span.from).join('\n');
  return [{ path: agent.path, line: span.from + 1, text }];
}

export function priceChange(from: string, to: string): string {
  const [old, current] = [priceOf(from), priceOf(to)];
  if (!old || !current) return 'The change in price is unknown.';
  if (old.input === current.input) return 'The price per token is the same.';
  return `A million input tokens cost $${current.input} instead of $${old.input}, and output $${current.output} instead of $${old.output}.`;
}

export function* callerLines({ rewritten, doubtful }: TextCalls): Generator<BoundaryLine> {
  const filesOf = (evidence: Evidence[]): string => listNames(unique(evidence.map(({ path }) => path)), 4);
  if (rewritten.length > 0) {
    const message = `Rewrote ${plural(rewritten.length, 'call')}, in ${filesOf(rewritten)}.`;
    yield { id: 'callers', status: 'kept', title: 'Callers still reach it', message, evidence: rewritten };
  }
  if (doubtful.length > 0) {
    const message = `Left ${plural(doubtful.length, 'mention')} alone, which may or may not be calls. Read them in ${filesOf(doubtful)}.`;
    yield { id: 'mentions', status: 'changed', title: 'Other text still names it', message, evidence: doubtful };
  }
}

/** An agent whose worth lies in not having seen the work being done. */
export function isReviewer({ name, description }: Agent): boolean {
  const role = `${name} ${description.split(/(?<=[.。])/)[0]}`;
  return /review|audit|verifier|critic\b|validator|judge|second opinion|审查|评审|审核/i.test(role);
}
