import type { Command } from 'commander';
import type { Inventory, StepView } from '../../api/contract';
import { dollars, percent, seconds, sourceLabel } from '../../api/format';
import { LoopfoldError } from '../../core/problem';
import { listNames, plural, shorten } from '../../core/text';
import { suggestionLines } from './audit-printing';
import { command, type Host, serverLines } from './host';
import { type Line, table } from './terminal';

function section(title: string, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : ['', [['bold', title]], ...lines];
}

function inventoryLines({ agents, skills, commands, servers, plugins, edges, diagnostics }: Inventory): Line[] {
  const counts = Object.entries({
    agent: agents,
    skill: skills,
    command: commands,
    'MCP server': servers,
    plugin: plugins,
  });
  const agentRow = ({ name, path, model, tools, loads, isMain }: Inventory['agents'][number]): string[] => [
    `${name}${isMain ? ' (main loop)' : loads ? '' : ' (does not load)'}`,
    model ?? 'inherit',
    tools === null ? 'all tools' : plural(tools.length, 'tool'),
    path,
  ];
  return [
    counts.map(([noun, { length }]) => plural(length, noun)).join(', '),
    ...section('Agents', table(agents.map(agentRow))),
    ...section('Skills', table(skills.map(({ name, path }) => [name, path]))),
    ...section(
      'MCP servers',
      table(servers.map(({ name, path, loads }) => [`${name}${loads ? '' : ' (does not load)'}`, path])),
    ),
    ...section(
      'Calls and servers used',
      table(
        edges
          .filter(({ kind }) => kind === 'calls' || kind === 'uses')
          .map(({ from, kind, to }) => [shorten(from, 48), kind, to]),
      ),
    ),
    ...section(
      'Load report',
      diagnostics.flatMap(({ path, line, severity, message, nextStep }) => [
        `  ${severity}: ${path}${line ? `:${line}` : ''}: ${message}`,
        `    ${nextStep}`,
      ]),
    ),
  ];
}

function stepRow({ id, change, problem, verdict, accepted, stale, figures }: StepView): string[] {
  const state = problem ? `no longer fits: ${problem.message}` : change ? (verdict ?? 'unchecked') : '';
  const measured = figures
    ? `${percent(figures.passRate)} pass, ${seconds(figures.latencyMs)}, ${dollars(figures.costUsd)}`
    : 'no runs';
  return [id, `${measured}${stale ? ' (stale)' : ''}`, `${state}${accepted ? ', accepted' : ''}`];
}

interface TrustOptions {
  yes?: boolean;
  trust?: boolean;
  revoke?: boolean;
  disposable?: string[];
  readOnly?: string[];
}

export function addProjectCommands(program: Command, host: Host): void {
  const { terminal } = host;

  command(
    program,
    'inspect <dir>',
    'List the agents, skills, servers, edges, load report and suggestions',
    'inspect ./support-desk',
  )
    .option('--variant <id>', 'a variant of the plan, in place of the folder as it is', 'baseline')
    .option('--user', 'also read your own agents and skills in ~/.claude')
    .action(async (dir: string, { variant, user }: { variant: string; user?: boolean }) => {
      const engine = await host.open(dir);
      if (user) await engine.includeUserDefinitions(true);
      const [inventory, audit] = [await engine.inspect(variant), await engine.getAudit(variant)];
      const relations = await engine.listRelations(variant);
      const rows = relations.map(({ from, kind, to, subjects }) => [
        from,
        kind === 'shares' ? 'and' : 'then',
        to,
        shorten(subjects.join(', '), 60),
      ]);
      terminal.result(
        { ...inventory, edges: [...inventory.edges, ...relations], suggestions: audit.suggestions },
        () => [
          ...inventoryLines(inventory),
          ...section('Stages and shared data', table(rows)),
          ...suggestionLines(audit, 5),
        ],
      );
    });

  command(
    program,
    'plan <dir>',
    'List the plan’s variants with their figures and verdicts',
    'plan ./support-desk',
  ).action(async (dir: string) => {
    const { steps, source, problems } = await host.start().openProject(dir);
    for (const { file, message, nextStep } of problems)
      terminal.tell(`Warning: ${file ? `${file}: ` : ''}${message} ${nextStep}`);
    const label = steps.some(({ figures }) => figures) ? [`Figures from ${sourceLabel(source)}.`] : [];
    terminal.result(
      { source, variants: steps.map(({ change, ...step }) => ({ ...step, kind: change?.kind ?? null })) },
      () => [...table(steps.map(stepRow), ''), ...label],
    );
  });

  command(
    program,
    'trust <dir>',
    'Trust the folder’s MCP servers, and say which calls may reach them',
    'trust . --disposable shop --read-only mcp__crm__search',
  )
    .option('--disposable <server...>', 'test servers that an eval may write to')
    .option('--read-only <tool...>', 'tools, as mcp__server__tool, that change nothing')
    .option('--revoke', 'withdraw all trust and marks')
    .action(async (dir: string, { yes, trust, revoke, disposable = [], readOnly = [] }: TrustOptions) => {
      const engine = await host.open(dir);
      const servers = await engine.listServers();
      const belongsTo = (tool: string, name: string): boolean =>
        tool.startsWith('mcp__') && tool.includes(`_${name.replace(/[^\w-]/g, '_')}__`);
      const unknown = [
        ...disposable.filter((wanted) => !servers.some(({ name }) => name === wanted)),
        ...readOnly.filter((tool) => !servers.some(({ name }) => belongsTo(tool, name))),
      ];
      if (unknown.length > 0) {
        const nextStep = `The servers are ${listNames(servers.map(({ name }) => name)) || 'none'}. Write a tool as mcp__server__tool.`;
        throw new LoopfoldError({
          code: 'unknown-server',
          message: `No server in use matches ${listNames(unknown)}.`,
          nextStep,
        });
      }
      if (!revoke)
        await host.obtainTrust(
          servers.filter(({ trusted }) => !trusted),
          { trust: trust || yes },
        );
      await engine.trustServers(
        servers.map((server) => ({
          ...server,
          trusted: !revoke,
          disposable: server.disposable || disposable.includes(server.name),
          readOnlyTools: [
            ...new Set([...server.readOnlyTools, ...readOnly.filter((tool) => belongsTo(tool, server.name))]),
          ],
        })),
      );
      const now = await engine.listServers();
      const marks = now.map(({ name, trusted, disposable: isTest, readOnlyTools }) => [
        name,
        trusted ? 'trusted' : 'not trusted',
        isTest ? 'disposable' : '',
        readOnlyTools.join(', '),
      ]);
      terminal.result({ servers: now }, () =>
        now.length > 0 ? [...serverLines(now), '', ...table(marks)] : ['This project uses no MCP server.'],
      );
    });
}
