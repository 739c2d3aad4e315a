import type { ServerTrust } from '../../api/contract';
import { memoize } from '../../core/memoize';
import { callableAgents, canCall, mainHolder, serversOf } from '../../core/project/access';
import { mask, findSecrets } from '../../core/project/secrets';
import type { McpServer, Project, ServerEntry } from '../../core/project/types';
import { digest } from '../digest';
import type { TrustMarks } from '../settings/project-record';

/** Whatever a project calls them, these never reach a server. */
const MODEL_CREDENTIAL = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|ADMIN_KEY|CUSTOM_HEADERS)|CLAUDE_CODE_OAUTH_TOKEN)$/i;

/** Windows knows `Path` and `PATH` as one variable. */
function variableName(name: string): string {
  return process.platform === 'win32' ? name.toUpperCase() : name;
}

/** Fills in `${VAR}` and `${VAR:-default}`. A variable with no value stays as written. */
export function expandEntry(entry: ServerEntry, variables: Record<string, string>): ServerEntry {
  const expand = (text: string): string =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (written, name: string, fallback?: string) => {
      const value = Object.hasOwn(variables, variableName(name)) ? variables[variableName(name)] : undefined;
      return value || (fallback ?? value ?? written);
    });
  const expandValues = (map: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(map).map(([name, value]) => [name, expand(value)]));
  const { command, args, env, url, headers } = entry;
  return {
    ...entry,
    ...(command && { command: expand(command) }),
    ...(url && { url: expand(url) }),
    ...(args && { args: args.map(expand) }),
    ...(env && { env: expandValues(env) }),
    ...(headers && { headers: expandValues(headers) }),
  };
}

/** The servers that a run could reach. */
export const serversInUse = memoize((project: Project): McpServer[] => {
  const hasGeneralist = canCall(project, mainHolder(project), 'general-purpose');
  const holders = [project.mainAgent, ...(hasGeneralist ? [null] : []), ...callableAgents(project).values()];
  const reached = new Set(holders.flatMap((agent) => serversOf(project, agent)));
  return project.servers.filter((server) => server.loads && reached.has(server));
});

export function fingerprintOf({ entry, plugin }: McpServer): string {
  return digest([entry, plugin?.root]);
}

export function commandLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./${}-]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

export function describeServer(server: McpServer, marks: TrustMarks | undefined): ServerTrust {
  const { command = '', args = [], url = '', env, headers, headersHelper, type = 'stdio' } = server.entry;
  const helper = typeof headersHelper === 'string' && { headersHelper };
  const secrets = findSecrets([server]);
  return {
    kind: 'server',
    name: server.name,
    command: mask(type === 'stdio' ? commandLine([command, ...args]) : url, secrets),
    environment: Object.entries({ ...env, ...headers, ...helper }).map(([name, value]) =>
      mask(`${name}=${value}`, secrets),
    ),
    file: server.path,
    fingerprint: fingerprintOf(server),
    trusted: marks !== undefined,
    disposable: marks?.disposable ?? false,
    readOnlyTools: marks?.readOnlyTools ?? [],
  };
}

/** The user's environment, less anything that holds the key, with Claude Code's variables for a project in `folder`. */
export function childEnvironment(
  userEnv: NodeJS.ProcessEnv,
  apiKey: string | null,
  folder: string,
  pluginRoot = '',
): Record<string, string> {
  const holdsKey = (value: string): boolean =>
    apiKey !== null && (value.trim() === apiKey || (apiKey.length >= 12 && value.includes(apiKey)));
  const inherited = Object.entries(userEnv).filter(
    (pair): pair is [string, string] => pair[1] !== undefined && !MODEL_CREDENTIAL.test(pair[0]) && !holdsKey(pair[1]),
  );
  return {
    ...Object.fromEntries(inherited.map(([name, value]) => [variableName(name), value])),
    CLAUDE_PROJECT_DIR: folder,
    CLAUDE_PLUGIN_ROOT: `${folder}/${pluginRoot}`.replace(/\/$/, ''),
  };
}

/** The entry as it is started from `folder`. */
export function launchEntry(
  server: McpServer,
  folder: string,
  userEnv: NodeJS.ProcessEnv,
  apiKey: string | null,
): ServerEntry {
  const variables = childEnvironment(userEnv, apiKey, folder, server.plugin?.root);
  const entry = expandEntry(server.entry, variables);
  return { ...entry, env: { ...variables, ...entry.env } };
}
