import { listNames, oneLine, sentencesOf, shorten } from '../text';
import { type Frontmatter, listField, textField } from './frontmatter';
import type { Location } from './locate';
import { fenceDiagnostics, frontmatterOf, syntaxDiagnostics, unreadableDiagnostic } from './markdown-file';
import { CLAUDE_CODE_TOOLS, parseToolRule } from './tool-names';
import type { TreeFile } from './tree';
import type { Agent, Diagnostic } from './types';

export const AGENT_KEYS = new Set(
  `name description tools disallowedTools model skills mcpServers hooks permissionMode maxTurns effort memory background
  isolation color initialPrompt omitClaudeMd autoCompactWindow observer observerMessage`.split(/\s+/),
);

type Finding = [key: string, code: string, severity: Diagnostic['severity'], message: string, nextStep: string];

function* identityFindings({ plugin }: Location, fields: Frontmatter['fields']): Generator<Finding> {
  const name = textField(fields.name);
  // A plugin's agent falls back on its file name and a stock description.
  const severity = plugin ? 'note' : 'error';
  const outcome = plugin ? 'In a plugin it loads all the same.' : 'Claude Code skips it.';
  if (!name) yield ['name', 'missing-name', severity, `This agent has no name. ${outcome}`, 'Add a `name` line.'];
  if (!textField(fields.description)) {
    const nextStep = 'Add a `description` line that says when to use it.';
    yield ['description', 'missing-description', severity, `This agent has no description. ${outcome}`, nextStep];
  }
  const rename = 'Use lowercase letters, digits and hyphens.';
  if (name && /:|^-/.test(name)) {
    yield ['name', 'invalid-name', 'error', 'Claude Code skips a name with a colon or a leading hyphen.', rename];
  } else if (name && !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)) {
    yield ['name', 'non-spec-name', 'note', `The name "${name}" loads, but a skill could not carry it.`, rename];
  }
}

function* fieldFindings(agent: Agent): Generator<Finding> {
  const unknownKeys = Object.keys(agent.fields).filter((key) => !AGENT_KEYS.has(key));
  const [firstKey] = unknownKeys;
  if (firstKey !== undefined) {
    const meantTools = agent.tools === null && unknownKeys.some((key) => /^(allowed.?)?tools$/i.test(key));
    const message = `Claude Code ignores ${listNames(unknownKeys)} in an agent${meantTools ? ', so it has every tool' : ''}.`;
    const nextStep = meantTools ? 'Rename the key to `tools`.' : 'Keys are case-sensitive: correct or remove them.';
    yield [firstKey, 'unknown-key', meantTools ? 'warning' : 'note', message, nextStep];
  }
  const unknownTools = (agent.tools ?? []).filter(
    (rule) => rule !== '*' && !rule.startsWith('mcp__') && !CLAUDE_CODE_TOOLS.has(parseToolRule(rule).tool),
  );
  if (unknownTools.length > 0) {
    const nextStep = 'Correct the names. An MCP tool is written `mcp__server__tool`.';
    yield ['tools', 'unknown-tool', 'warning', `No tool is called ${listNames(unknownTools)}.`, nextStep];
  }
  if (/<\/?[a-z]+>/i.test(agent.description)) {
    const message = 'The description holds XML tags, which a skill description may not.';
    yield ['description', 'description-has-xml', 'note', message, 'None needed: a fold moves them into the body.'];
  }
}

/** Stands in for a description that an agent lacks. */
export function firstSentenceOf(prompt: string): string {
  return shorten(oneLine(sentencesOf(prompt.replace(/^#.*/gm, ''))[0] ?? ''), 300);
}

export function agentFrom(name: string, path: string, fields: Agent['fields'], body: string): Agent {
  return {
    id: name,
    name,
    callName: name,
    path,
    plugin: null,
    fields,
    body,
    description: textField(fields.description) ?? '',
    tools: 'tools' in fields ? listField(fields.tools) : null,
    disallowedTools: listField(fields.disallowedTools),
    model: textField(fields.model),
    skills: listField(fields.skills),
    loads: true,
    loose: false,
    handoff: false,
  };
}

/** Reads a file as its author meant it, and says separately whether Claude Code would load it. */
export function readAgent(location: Location, file: TreeFile): { agent: Agent | null; diagnostics: Diagnostic[] } {
  const { path, plugin, segments } = location;
  if (file.text === undefined) return { agent: null, diagnostics: [unreadableDiagnostic(path, file)] };
  const frontmatter = frontmatterOf(file);
  if (!frontmatter) return { agent: null, diagnostics: fenceDiagnostics(path, file.text) };
  const { fields, spans } = frontmatter;
  if (!Object.keys(fields).some((key) => AGENT_KEYS.has(key.toLowerCase()))) return { agent: null, diagnostics: [] };

  const name = textField(fields.name) ?? segments.at(-1) ?? path;
  const callName = plugin ? [plugin.name, ...segments.slice(0, -1), name].join(':') : name;
  const identity = [...identityFindings(location, fields)];
  const agent: Agent = {
    ...agentFrom(name, path, fields, frontmatter.body),
    id: callName,
    callName,
    plugin,
    loose: location.loose,
    loads: frontmatter.syntax !== 'broken' && !identity.some(([, , severity]) => severity === 'error'),
  };
  const findings = [...identity, ...fieldFindings(agent)].map(([key, code, severity, message, nextStep]) => ({
    path,
    line: (spans.get(key)?.from ?? 0) + 1,
    code,
    severity,
    message,
    nextStep,
  }));
  return {
    agent,
    diagnostics: [...syntaxDiagnostics(path, frontmatter, 'Claude Code skips this agent.'), ...findings],
  };
}
