import type { Catalogue } from '../../../../resources/templates/mcp-server/src/types';
import templates from '../../../../resources/templates/mcp-server.json';
import { unique } from '../../collections';
import type { ServerEntry } from '../../project/types';
import type { ToolGroup } from '../change';
import type { Operation } from './operations';

export interface ServerPlan {
  name: string;
  folder: string;
  prefix: string;
  groups: ToolGroup[];
  /** Those in a group, and the reads that they depend on. */
  operations: Operation[];
}

interface Setting {
  variable: string;
  /** Null where the user has to set it. */
  fallback: string | null;
  meaning: string;
}

export function settingsOf({ operations, prefix }: ServerPlan): Setting[] {
  const bases = new Map(operations.map(({ base }) => [base.variable, base]));
  const sent = JSON.stringify(operations.map((one) => [one.path, one.query, one.headers, one.basicAuth, one.body]));
  return [
    ...[...bases.values()].map((base) => ({ ...base, meaning: 'Base URL of the service' })),
    ...unique(sent.match(/(?<=\{\{env\.)\w+(?=\}\})/g) ?? []).map((variable) => ({
      variable,
      fallback: null,
      meaning: 'Sent to the service, and never shown to the model',
    })),
    { variable: `${prefix}_USER`, fallback: 'anonymous', meaning: 'Who the permission hook sees' },
    { variable: `${prefix}_WRITES`, fallback: 'ask', meaning: '`ask` the user each time, `allow` or `deny`' },
  ];
}

export function installCommand({ folder }: ServerPlan): string {
  return `npm install --prefix ${folder}`;
}

export function serverEntry(plan: ServerPlan): ServerEntry {
  const env = settingsOf(plan).map(({ variable, fallback }) => [
    variable,
    `\${${variable}${fallback === null ? '' : `:-${fallback}`}}`,
  ]);
  return { command: 'node', args: [`${plan.folder}/start.mjs`], env: Object.fromEntries(env) as ServerEntry['env'] };
}

function readme(plan: ServerPlan): string {
  const tools = plan.groups.map(({ name, operations }) => `| \`${name}\` | ${operations.join(', ')} |`);
  const settings = settingsOf(plan).map(
    ({ variable, fallback, meaning }) => `| \`${variable}\` | ${fallback ?? 'none: set it'} | ${meaning} |`,
  );
  return `# ${plan.name}

An MCP server that Loopfold generated. It is yours to edit, and nothing regenerates it. It needs Node 26 or later.
Install it once, from the project's folder; \`.mcp.json\` then starts it.

    ${installCommand(plan)}

| Tool | Operations |
| --- | --- |
${tools.join('\n')}

| Variable | Default | Meaning |
| --- | --- | --- |
${settings.join('\n')}

Each call passes input validation and the permission hook. A write then passes its precondition and the approval gate.
With \`ask\`, a client that cannot put a question to the user (MCP elicitation) has its writes refused.

| File | Holds |
| --- | --- |
| \`src/policy.ts\` | Who may do what, preconditions, the timeout and the size of a result |
| \`src/catalogue.ts\` | The tools, their inputs and their HTTP calls |

An edit takes effect when the server restarts. \`npm run check\` checks the types.
`;
}

function json(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

/** By path within the server's folder. The project's text enters the code in one place, as JSON. */
export function serverFiles(plan: ServerPlan): Record<string, string> {
  const catalogue: Catalogue = {
    name: plan.name,
    prefix: plan.prefix,
    tools: plan.groups,
    operations: Object.fromEntries(plan.operations.map(({ id, url: _url, source: _source, ...rest }) => [id, rest])),
  };
  const manifest = {
    name: plan.name,
    private: true,
    type: 'module',
    engines: { node: '>=26' },
    scripts: { start: 'node start.mjs', check: 'tsc' },
    dependencies: { '@modelcontextprotocol/server': '2.6.0' },
    devDependencies: { '@types/node': '26.6.13', typescript: '7.1.2' },
  };
  const compilerOptions = {
    target: 'es2025',
    module: 'nodenext',
    allowImportingTsExtensions: true,
    erasableSyntaxOnly: true,
    verbatimModuleSyntax: true,
    types: ['node'],
    strict: true,
    noUncheckedIndexedAccess: true,
    skipLibCheck: true,
    noEmit: true,
  };
  return {
    ...templates,
    'src/catalogue.ts': templates['src/catalogue.ts'].replace(/= \{.*\};/, () => `= ${json(catalogue)};`),
    'package.json': `${json(manifest)}\n`,
    'tsconfig.json': `${json({ compilerOptions, include: ['src'] })}\n`,
    'README.md': readme(plan),
    '.gitignore': 'node_modules/\n',
  };
}
