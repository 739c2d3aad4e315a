import { ChevronDown, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LibraryAction, LibraryView, Ratio, SkillRow, ToolRow, ToolUse } from '../../src-main/api/contract';
import { openDialog, selectNodes, selectStep, showScreen } from '../state/view';
import { showTraffic } from '../traffic/traffic-view';
import { percent, teamName, tokens } from '../ui/format';
import { t } from '../ui/i18n';
import { Menu } from '../ui/menu';
import { type Column, FigureTable } from './figure-table';
import { openAction, showTab } from './library-view';
import { accuracyText, actionLabel, ratioText, UNKNOWN } from './words';

function share(ratio: Ratio | null): number | null {
  return ratio && ratio.count / ratio.of;
}

function shortName({ id, plugin }: SkillRow): string {
  return plugin ? id.replace(`${plugin}:`, '') : id;
}

function showOnCanvas({ kind, id }: SkillRow): void {
  selectStep(null);
  selectNodes([`${kind}:${id}`]);
  showScreen('canvas');
}

function SkillMenu({ skill, hasFindings }: { skill: SkillRow; hasFindings: boolean }): ReactNode {
  const { id, description, path } = skill;
  const actions: (LibraryAction | false)[] = [
    { kind: 'describe', descriptions: [{ skill: id, description }] },
    { kind: 'assign-owner', skills: [id], owner: skill.owners.join(' ') },
    skill.kind === 'skill' && { kind: 'add-triggers', skill: id, shouldLoad: [], shouldNotLoad: [] },
    { kind: 'merge', skills: [id] },
    { kind: 'split', skill: id },
    { kind: 'prune', skills: [id] },
  ];
  return (
    <Menu
      items={[
        hasFindings && { label: t('Show its findings'), onSelect: () => showTab('findings', id) },
        Boolean(skill.traffic?.count) && { label: t('Show its traffic'), onSelect: () => showTraffic({ skill: id }) },
        { label: t('Show on the canvas'), onSelect: () => showOnCanvas(skill) },
        { label: t('Edit the file…'), onSelect: () => openDialog({ kind: 'edit', path }) },
        'separator',
        ...actions.map((action) => action && { label: `${actionLabel(action)}…`, onSelect: () => openAction(action) }),
      ]}
    >
      <button type="button" className="row library-name" title={`${id}\n${description}`}>
        <b className="clip">{`${skill.kind === 'command' ? '/' : ''}${shortName(skill)}`}</b>
        {skill.plugin && <small className="clip wide-only">{skill.plugin}</small>}
        {hasFindings && <TriangleAlert role="img" aria-label={t('Has findings')} />}
        <ChevronDown className="muted" />
      </button>
    </Menu>
  );
}

function evalsText({ evals }: SkillRow): string {
  if (evals.tasks === 0) return t('none');
  return evals.passes
    ? t('{{ratio}} pass', { ratio: ratioText(evals.passes) })
    : t('{{count}} not run', { count: evals.tasks });
}

export function SkillTable({ rows, library }: { rows: SkillRow[]; library: LibraryView }): ReactNode {
  // The columns already say who has no owner and no evals.
  const flagged = new Set(
    library.findings.flatMap(({ kind, skills }) => (kind === 'ownerless' || kind === 'untested' ? [] : skills)),
  );
  const ofRuns = (text: string): ReactNode => (
    <span className={library.figures?.stale ? 'library-stale' : ''}>{text}</span>
  );
  const columns: Column<SkillRow>[] = [
    {
      title: t('Skill'),
      value: shortName,
      cell: (row) => <SkillMenu skill={row} hasFindings={flagged.has(row.id)} />,
    },
    {
      title: t('Owner'),
      width: 92,
      value: ({ owners }) => owners[0] ?? null,
      cell: ({ owners }) => <span title={owners.join(' ')}>{owners.map(teamName).join(', ') || t('none')}</span>,
    },
    {
      title: t('Listing'),
      hint: t('Estimated tokens in every request'),
      width: 68,
      isNumber: true,
      value: (row) => row.listingTokens,
      cell: (row) => tokens(row.listingTokens),
    },
    {
      title: t('Loaded'),
      hint: t('Estimated tokens once it is loaded'),
      width: 72,
      isNumber: true,
      value: (row) => row.loadedTokens,
      cell: (row) => tokens(row.loadedTokens),
    },
    {
      title: t('In runs'),
      hint: t('Stored runs that loaded it'),
      width: 76,
      isNumber: true,
      value: (row) => share(row.runs),
      cell: (row) => ofRuns(ratioText(row.runs)),
    },
    {
      title: t('In traffic'),
      hint: t('Imported conversations that loaded it'),
      width: 80,
      isNumber: true,
      value: (row) => share(row.traffic),
      cell: (row) => ratioText(row.traffic),
    },
    {
      title: t('Trigger'),
      hint: t('Runs that loaded it when their task expects it, or left it when their task forbids it'),
      width: 104,
      isNumber: true,
      value: (row) => share(row.trigger),
      cell: (row) => ofRuns(accuracyText(row.trigger)),
    },
    {
      title: t('Own evals'),
      width: 100,
      isNumber: true,
      value: (row) => share(row.evals.passes),
      cell: (row) => ofRuns(evalsText(row)),
    },
  ];
  return <FigureTable label={t('Skills')} rows={rows} columns={columns} keyOf={({ path }) => path} />;
}

function callsColumn(title: string, totalsOf: (row: ToolRow) => ToolUse | null): Column<ToolRow> {
  const value = (row: ToolRow): number | null => totalsOf(row)?.calls ?? null;
  return { title, width: 112, isNumber: true, value, cell: (row) => value(row)?.toLocaleString('en') ?? UNKNOWN };
}

const TOOL_COLUMNS: Column<ToolRow>[] = [
  {
    title: t('Tool'),
    value: ({ name }) => name,
    cell: ({ name, server, description }) => (
      <b title={description ?? name}>{server === null ? name : name.slice(`mcp__${server}__`.length)}</b>
    ),
  },
  { title: t('Server'), width: 112, value: ({ server }) => server, cell: ({ server }) => server ?? t('built in') },
  {
    title: t('Main loop'),
    width: 88,
    value: (row) => Number(row.inMainLoop),
    cell: (row) => (row.inMainLoop ? t('has it') : ''),
  },
  {
    title: t('Definition'),
    hint: t('Estimated tokens in every request'),
    width: 92,
    isNumber: true,
    value: (row) => row.definitionTokens,
    cell: (row) => (row.definitionTokens === null ? UNKNOWN : tokens(row.definitionTokens)),
  },
  callsColumn(t('Calls in runs'), (row) => row.runs),
  callsColumn(t('Calls in traffic'), (row) => row.traffic),
  {
    title: t('Error rate'),
    width: 100,
    isNumber: true,
    value: (row) => row.errorRate,
    cell: (row) => (row.errorRate === null ? UNKNOWN : percent(row.errorRate)),
  },
];

export function ToolTable({ rows }: { rows: ToolRow[] }): ReactNode {
  return <FigureTable label={t('Tools')} rows={rows} columns={TOOL_COLUMNS} keyOf={({ name }) => name} />;
}
