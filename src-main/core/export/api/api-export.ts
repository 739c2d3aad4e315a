import { unique } from '../../collections';
import { mainModelOf, modelOf } from '../../loop/pricing';
import { callableAgents, canCall, canLoad, canUse, findSkill } from '../../project/access';
import { workingTools } from '../../changes/callers/grants';
import { hasComputedPrompt } from '../../project/origin';
import { parseMcpName } from '../../project/tool-names';
import type { TreeFile } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { freeName, listNames, slugOf } from '../../text';
import { type Bundle, type Entry, jsonEntry, textEntry } from '../bundle';
import { entryUnder, serverFiles } from '../local-files';
import { shareableFiles } from '../shareable';
import { packSkill, skillsByFolder } from '../skills-export';
import { agentTool, type ListedTools, programTools, serverTools, skillTool, withDeferral } from './tool-definitions';

const DEFAULT_TURNS = 50;

function systemPrompt(project: Project, agent: Agent | null): string {
  const memory = project.memory.filter(({ path }) => shareableFiles(project).has(path));
  const preloaded = (agent?.skills ?? []).map((name) => findSkill(project, name, agent)?.body);
  const parts = [agent?.body, ...memory.map(({ text }) => text), ...preloaded].flatMap((part) => part?.trim() || []);
  return `${parts.join('\n\n') || 'Help the user, with the skills and tools that you have.'}\n`;
}

function* limitsOf(project: Project, listed: ListedTools): Generator<string> {
  const unlisted = project.servers.filter(({ id, loads }) => loads && !listed[id]).map(({ name }) => name);
  if (unlisted.length > 0) {
    yield `The tools of ${listNames(unlisted)} are missing, because they could not be listed. Trust the project, see that its servers start, and export again.`;
  }
  const unusual = project.servers.filter(({ entry }) => entry.type === 'ws' || entry.oauth || entry.headersHelper);
  if (unusual.length > 0) {
    yield `The loop has no WebSocket, OAuth or header helper, so add what ${listNames(unusual.map(({ name }) => name))} needs to \`servers.ts\`.`;
  }
  const own = project.tools.map(({ name }) => name);
  if (own.length > 0)
    yield `Your program answers ${listNames(own)}. Call its code for them in \`callTool\`, in \`loop.ts\`.`;
  const computed = project.agents.filter(hasComputedPrompt).map(({ name }) => name);
  if (computed.length > 0) yield `The program computes the prompt of ${listNames(computed)}, so that is missing.`;
  const used = [project.mainAgent, ...callableAgents(project).values()].flatMap((agent) =>
    workingTools(project, agent),
  );
  const builtIn = unique(used.filter((tool) => tool !== 'Skill' && !parseMcpName(tool) && !own.includes(tool)));
  if (builtIn.length > 0) yield `The loop does not have Claude Code’s own tools: ${listNames(builtIn)}.`;
  const asked = project.permissions.ask;
  yield `The loop runs no hooks and asks for no approval${asked.length > 0 ? `, not even for ${listNames(asked)}` : ''}.`;
}

/** Everything but the loop's code: prompts, skills, tool definitions and the servers' files. */
export function apiBundle(project: Project, listed: ListedTools): Bundle {
  const entries = new Map<string, Entry>();
  const servers = project.servers.filter(({ loads }) => loads);
  const tools = [...serverTools(servers, listed), ...programTools(project)];
  const subagents = [...callableAgents(project).values()];
  const mainModel = mainModelOf(project);

  const describe = (agent: Agent | null, folder: string): object => {
    const holder = { agent, isMain: agent === project.mainAgent };
    const skills = project.skills.filter((skill) => canLoad(project, agent, skill));
    const callees = subagents.filter((other) => other !== agent && canCall(project, holder, other.callName));
    const own = [
      ...(skills.length > 0 ? [skillTool(skills)] : []),
      ...(callees.length > 0 ? [agentTool(callees)] : []),
    ];
    const system = systemPrompt(project, agent);
    const usable = tools.filter(({ fullName }) => canUse(project, agent, fullName));
    const prompts = [system, ...skills.map(({ body }) => body)].join('\n');
    entries.set(`${folder}system.md`, textEntry(system));
    entries.set(`${folder}tools.json`, jsonEntry(withDeferral(own, usable, prompts)));
    return {
      model: agent && !holder.isMain ? modelOf(agent, mainModel) : mainModel,
      maxTurns: Number(agent?.fields.maxTurns) || DEFAULT_TURNS,
      system: `${folder}system.md`,
      tools: `${folder}tools.json`,
      skills: skills.map(({ callName }) => callName),
      subagents: callees.map(({ callName }) => callName),
    };
  };
  const freeFolder = ({ name }: Agent): string =>
    `agents/${freeName(slugOf(name) || 'agent', (stem) => entries.has(`agents/${stem}/system.md`))}/`;

  const skills = [...skillsByFolder(project.skills)].map(([name, skill]) => {
    const files = packSkill(project, skill, name);
    for (const [path, file] of files) entries.set(`skills/${name}/${path}`, { file });
    return [skill.callName, { folder: `skills/${name}`, files: [...files.keys()] }];
  });
  for (const path of serverFiles(project, servers)) {
    entries.set(`files/${path}`, { file: shareableFiles(project).get(path) as TreeFile });
  }
  const config = {
    main: describe(project.mainAgent, ''),
    subagents: Object.fromEntries(subagents.map((agent) => [agent.callName, describe(agent, freeFolder(agent))])),
    skills: Object.fromEntries(skills),
    servers: Object.fromEntries(servers.map((server) => [server.id, entryUnder(project, server, './')])),
    routes: Object.fromEntries(tools.flatMap(({ definition, route }) => (route ? [[definition.name, route]] : []))),
  };
  entries.set('agent.json', jsonEntry(config));
  return { entries, notes: [...limitsOf(project, listed)] };
}
