import { join, split } from 'shlex';
import type { Manifest } from '../../src-main/api/contract';

export interface CallerForm {
  from: string;
  file: string;
  lines: string;
  /** The cited line, which is dropped when the citation is edited. */
  code?: string;
}

export interface AgentForm {
  name: string;
  description: string;
  prompt: string;
  model: string;
  tools: string;
  handoff: boolean;
  callers: CallerForm[];
}

/** The manifest as the text of its fields. */
export interface ManifestForm {
  command: string;
  toolFiles: string;
  main: AgentForm;
  agents: AgentForm[];
}

type Entry = NonNullable<Manifest['agents']>[string];

export function agentForm(name: string, entry: Entry = {}): AgentForm {
  const { description = '', prompt = '', model = '', tools = [], handoff = false, callers = [] } = entry;
  const callerForms = callers.map(({ from, file = '', lines = '', code }) => ({
    from,
    file,
    lines: String(lines),
    code,
  }));
  return { name, description, prompt, model, tools: tools.join(', '), handoff, callers: callerForms };
}

export function toForm({ command = [], tools = [], main, agents }: Manifest): ManifestForm {
  return {
    command: join(command),
    toolFiles: tools.join(', '),
    main: agentForm('main', main ?? {}),
    agents: Object.entries(agents ?? {}).map(([name, entry]) => agentForm(name, entry)),
  };
}

function stated(text: string): string | undefined {
  return text.trim() || undefined;
}

function listed(text: string): string[] | undefined {
  return text.match(/(?:[^,()]|\([^()]*\))+/g)?.flatMap((item) => stated(item) ?? []);
}

function toEntry({ description, prompt, model, tools, handoff, callers }: AgentForm): Entry {
  const sites = callers.map(({ from, file, lines, code }) => ({
    from: stated(from) ?? 'main',
    file: stated(file),
    lines: /^\d+$/.test(lines.trim()) ? Number(lines) : stated(lines),
    code,
  }));
  return {
    description: stated(description),
    prompt: stated(prompt),
    model: stated(model),
    tools: listed(tools),
    handoff: handoff || undefined,
    callers: sites.length > 0 ? sites : undefined,
  };
}

export type FormFault = 'names' | 'command';

export function toManifest({ command, toolFiles, main, agents }: ManifestForm): Manifest | FormFault {
  const names = agents.map(({ name }) => name.trim());
  if (names.includes('') || new Set(names).size < names.length) return 'names';
  let words: string[];
  try {
    words = split(command);
  } catch {
    return 'command';
  }
  const { prompt, model, tools } = toEntry(main);
  return {
    version: 1,
    command: words.length > 0 ? words : undefined,
    tools: listed(toolFiles),
    main: (prompt ?? model ?? tools) ? { prompt, model, tools } : undefined,
    agents: Object.fromEntries(agents.map((agent) => [agent.name.trim(), toEntry(agent)])),
  };
}
