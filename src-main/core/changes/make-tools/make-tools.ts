import { LoopfoldError } from '../../problem';
import { canUse } from '../../project/access';
import { mcpToolName } from '../../project/tool-names';
import { applyEdits, isWithin } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { freeName } from '../../text';
import { grantTools } from '../callers/grants';
import type { ChangeOf, ChangeResult, ToolGroup } from '../change';
import { updateAgent } from '../editing/agent-edits';
import { appendParagraph, Draft } from '../editing/draft';
import { addServer } from '../editing/server-edits';
import { findChangeable } from '../find-agent';
import { boundaryLines } from './boundary-lines';
import { checkGroups, defaultGroups } from './groups';
import { serverNameFor, type Survey, surveyCalls } from './operations';
import { serverEntry, serverFiles, type ServerPlan } from './server-files';

const SERVERS_FOLDER = 'mcp-servers';
const HEADING = '## Tools that replace the API calls';

function surveyOrRefuse(project: Project, agent: Agent): Survey {
  if (agent.body.includes(HEADING)) {
    throw new LoopfoldError({
      code: 'tools-already-made',
      message: `The API calls of "${agent.name}" already have tools.`,
      file: agent.path,
      nextStep: `Edit its server in ${SERVERS_FOLDER}/, or remove the earlier change.`,
    });
  }
  const survey = surveyCalls(project, agent);
  if (survey.operations.length > 0) return survey;
  const [first] = survey.unread;
  throw new LoopfoldError({
    code: 'no-api-calls',
    message: `"${agent.name}" makes no HTTP call that can become a tool.${first ? ` What was found ${first.unread}.` : ''}`,
    file: first?.source.path ?? agent.path,
    line: first?.source.line,
    nextStep: 'Put a curl command in its prompt, or cite a script or an OpenAPI file by its path.',
  });
}

function groupsOf(change: ChangeOf<'make-tools'>, { operations }: Survey): ToolGroup[] {
  const groups = change.groups ?? defaultGroups(operations);
  checkGroups(groups, operations);
  return groups;
}

export function completeMakeTools(project: Project, change: ChangeOf<'make-tools'>): ChangeOf<'make-tools'> {
  return { ...change, groups: groupsOf(change, surveyOrRefuse(project, findChangeable(project, change.agent))) };
}

function planServer(project: Project, agent: Agent, survey: Survey, groups: ToolGroup[]): ServerPlan {
  const paths = [...project.tree.files.keys()];
  const name = freeName(
    serverNameFor(agent),
    (candidate) =>
      project.servers.some((server) => server.name === candidate) ||
      paths.some((path) => isWithin(path, `${SERVERS_FOLDER}/${candidate}`)),
  );
  const grouped = survey.operations.filter(({ id }) => groups.some(({ operations }) => operations.includes(id)));
  const needed = new Set(grouped.flatMap(({ id, readFirst }) => [id, readFirst?.operation]));
  const operations = survey.operations.filter(({ id }) => needed.has(id));
  return { name, folder: `${SERVERS_FOLDER}/${name}`, prefix: survey.prefix, groups, operations };
}

function promptSection(agent: Agent, { name, groups, operations }: ServerPlan): string {
  const rows = groups.flatMap((group) =>
    operations
      .filter(({ id }) => group.operations.includes(id))
      .map(({ id, method, url, source }) => {
        const call = `\`${method} ${url.replace(/[`\s]/g, '')}\`${source.path === agent.path ? '' : ` (${source.path})`}`;
        const choice = group.operations.length > 1 ? ` with operation \`${id}\`` : '';
        return `- ${call}: \`${mcpToolName(name, group.name)}\`${choice}`;
      }),
  );
  const advice =
    'Use these tools in place of the calls above. They hold the credentials. When one refuses, do as its answer says, and never make the call another way.';
  return [HEADING, '', advice, '', ...rows].join('\n');
}

/** Turns a subagent's HTTP calls into the tools of a new MCP server. */
export function makeTools(project: Project, change: ChangeOf<'make-tools'>): ChangeResult {
  const agent = findChangeable(project, change.agent);
  const survey = surveyOrRefuse(project, agent);
  const plan = planServer(project, agent, survey, groupsOf(change, survey));
  const tools = plan.groups.map(({ name }) => mcpToolName(plan.name, name));

  const draft = new Draft(project.tree);
  for (const [path, text] of Object.entries(serverFiles(plan))) draft.write(`${plan.folder}/${path}`, text);
  addServer(project, draft, plan.name, serverEntry(plan));
  grantTools(draft, agent, tools);
  updateAgent(draft, agent, (text) => appendParagraph(text, promptSection(agent, plan)));

  const edits = draft.edits();
  const toolsGained = tools.filter((tool) => canUse(project, project.mainAgent, tool));
  return {
    title: `Make tools for ${agent.name}`,
    tree: applyEdits(project.tree, edits),
    edits,
    boundary: boundaryLines(project, { agent, survey, plan, toolsGained }),
    successions: [],
    touches: [agent.callName],
    toolsGained,
  };
}
