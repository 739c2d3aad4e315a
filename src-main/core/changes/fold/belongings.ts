import { findSkill } from '../../project/access';
import { citationsIn } from '../../project/citations';
import { readJsonObject } from '../../project/json-file';
import { addressOf } from '../../project/origin';
import { safeToolNamePart } from '../../project/tool-names';
import { joinPath, textAt } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { listNames } from '../../text';
import { citeField } from '../boundary/common-lines';
import { lostInSkill } from '../boundary/fold-lines';
import type { BoundaryLine } from '../change';
import type { Draft } from '../editing/draft';
import { setJsonValue } from '../editing/json-edits';
import { addServer } from '../editing/server-edits';
import type { SkillPlace } from './skill-place';

interface Move {
  project: Project;
  draft: Draft;
  agent: Agent;
  place: SkillPlace;
}

export interface Belongings {
  /** Paragraphs that open the skill's body. */
  notes: string[];
  lines: BoundaryLine[];
  /** Inline servers that had to take another name in `.mcp.json`, by their ids. */
  renamedServers: Map<string, string>;
}

function carryCitedFiles({ project, draft, agent, place }: Move, { notes, lines }: Belongings): void {
  const citations = citationsIn(project.tree, agent.path, agent.body, agent.plugin?.root);
  const definitions = new Set([...project.agents, ...project.skills].map(({ path }) => path));
  for (const { written, path } of citations.filter(({ isRelative }) => isRelative)) {
    const text = textAt(project.tree, path);
    const isOwn = !written.includes('..') && !definitions.has(path) && !project.tree.files.get(path)?.ignored;
    if (isOwn && text !== undefined) draft.write(joinPath(place.folder, written), text, path);
    else notes.push(`\`${written}\` below is the project’s file \`${path}\`.`);
  }
  if (citations.length === 0) return;
  const message = `The skill still reaches ${listNames(
    citations.map(({ path }) => path),
    5,
  )}.`;
  lines.push({
    id: 'cited-files',
    status: 'kept',
    title: 'Files that it cites',
    message,
    evidence: citations.map(({ path }) => ({ path })),
  });
}

function carryPreloadedSkills({ project, agent }: Move, { notes, lines }: Belongings): void {
  if (agent.skills.length === 0) return;
  const names = agent.skills.map((name) => findSkill(project, name, agent)?.callName ?? name);
  const missing = agent.skills.filter((name) => !findSkill(project, name, agent));
  notes.push(`First load ${listNames(names, Infinity)} with the Skill tool.`);
  lines.push({
    id: 'preloaded-skills',
    status: 'changed',
    title: 'Started with other skills loaded',
    message: `The skill now asks the model to load ${listNames(names)}.${missing.length > 0 ? ` The project does not define ${listNames(missing)}.` : ''}`,
    evidence: citeField(project, agent, 'skills'),
  });
}

function carryServers({ project, draft, agent }: Move, { notes, lines, renamedServers }: Belongings): void {
  for (const server of project.servers.filter(({ inlineIn }) => inlineIn === addressOf(agent))) {
    const name = addServer(project, draft, server.name, server.entry);
    if (name !== server.name) {
      renamedServers.set(server.id, safeToolNamePart(name));
      notes.push(`Tools written \`mcp__${server.id}__…\` below are now called \`mcp__${safeToolNamePart(name)}__…\`.`);
    }
    lines.push({
      id: `server:${server.name}`,
      status: 'changed',
      title: `Had the ${server.name} server to itself`,
      message: `The server moves to \`.mcp.json\` as \`${name}\`. It now starts with every conversation, and any agent without a tool list can use it.`,
      evidence: [{ path: agent.path }],
    });
  }
}

function reportHooks({ project, agent, place }: Move, { lines }: Belongings): void {
  if (!agent.fields.hooks) return;
  const message =
    'Its hooks no longer run. In the main loop they would fire for all work: move those that should to `.claude/settings.json`.';
  const rule = 'No hook checks these steps. Ask the user before any step that changes or deletes something.';
  lines.push(
    lostInSkill(
      place,
      { id: 'hooks', title: 'Hooks watched its work', message, evidence: citeField(project, agent, 'hooks') },
      rule,
    ),
  );
}

const MEMORY_FOLDERS: Record<string, string> = {
  user: '~/.claude/agent-memory',
  project: '.claude/agent-memory',
  local: '.claude/agent-memory-local',
};

function reportMemory({ project, agent, place }: Move, { lines }: Belongings): void {
  const folder = typeof agent.fields.memory === 'string' ? MEMORY_FOLDERS[agent.fields.memory] : undefined;
  if (!folder) return;
  const path = `${folder}/${agent.name}/MEMORY.md`;
  const message = `A skill has no memory of its own. The notes in \`${path}\` stay, but are no longer loaded.`;
  const rule = `Read \`${path}\` before you start, and add to it what will help next time.`;
  lines.push(
    lostInSkill(
      place,
      { id: 'memory', title: 'Remembered earlier work', message, evidence: citeField(project, agent, 'memory') },
      rule,
    ),
  );
}

function carryEvals({ project, draft, agent, place }: Move, { lines }: Belongings): void {
  const named = new RegExp(`(^|/)${RegExp.escape(agent.name)}[/._-]`);
  const paths = [...project.tree.files.keys()].filter(
    (path) => /evals?[/.]/.test(path) && named.test(path) && !path.includes('skills/') && path !== agent.path,
  );
  if (paths.length === 0) return;
  const standard = paths.find(
    (path) => path.endsWith('.json') && Array.isArray(readJsonObject(project.tree, path).evals),
  );
  if (standard) {
    draft.write(
      `${place.folder}/evals/evals.json`,
      setJsonValue(draft.text(standard) ?? '', ['skill_name'], place.name),
      standard,
    );
    draft.remove(standard);
  }
  const others = paths.filter((path) => path !== standard);
  const sentences = [
    standard && `\`${standard}\` moves into the skill as \`evals/evals.json\`.`,
    others.length > 0 && `${listNames(others, 4)} stay where they are, and may still expect a subagent.`,
  ];
  const message = sentences.filter(Boolean).join(' ');
  lines.push({
    id: 'evals',
    status: others.length > 0 ? 'changed' : 'kept',
    title: 'Its evals',
    message,
    evidence: paths.map((path) => ({ path })),
  });
}

/** Brings along what an agent had besides its prompt, or reports what cannot come. */
export function carryBelongings(move: Move): Belongings {
  const belongings: Belongings = { notes: [], lines: [], renamedServers: new Map() };
  for (const carry of [carryPreloadedSkills, carryCitedFiles, carryServers, reportHooks, reportMemory, carryEvals]) {
    carry(move, belongings);
  }
  return belongings;
}
