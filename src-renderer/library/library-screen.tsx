import './library.css';
import { Plus } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { LibraryFinding, LibraryView } from '../../src-main/api/contract';
import { useCommands } from '../state/commands';
import { useQuery } from '../state/use-query';
import { showScreen } from '../state/view';
import { Button, Segments } from '../ui/controls';
import { t } from '../ui/i18n';
import { Empty, Pending, ProblemNote } from '../ui/notes';
import { SearchField } from '../ui/search-field';
import { ActionDialog } from './action-dialog';
import { FindingList } from './finding-list';
import { SkillTable, ToolTable } from './inventory-tables';
import { type LibraryTab, matching, openAction, showTab, useLibraryView } from './library-view';
import { Overview } from './overview';
import { FINDING_TITLES } from './words';

const SHORT_LIST = 6;
const TABS: { value: LibraryTab; label: string }[] = [
  { value: 'findings', label: t('Findings') },
  { value: 'skills', label: t('Skills') },
  { value: 'tools', label: t('Tools') },
];

function createSkill(): void {
  openAction({ kind: 'create', name: '', description: '', body: '' });
}

function Nothing({ tab }: { tab: LibraryTab }): ReactNode {
  if (tab === 'findings')
    return (
      <Empty
        title={t('The library is healthy')}
        text={t('Nothing was found in the skills, the tools or the system prompt.')}
      />
    );
  if (tab === 'tools')
    return (
      <Empty
        title={t('No tools are known')}
        text={t('Tools appear once an MCP server lists them, or a run calls one.')}
      />
    );
  return (
    <Empty title={t('There are no skills yet')} text={t('Fold a subagent into the main loop, or create a skill.')}>
      <Button onClick={() => showScreen('canvas')}>{t('Go to the canvas')}</Button>
    </Empty>
  );
}

/** Shows which kinds a long list holds, and filters by one's title. */
function KindFilter({ findings, filter }: { findings: LibraryFinding[]; filter: string }): ReactNode {
  const titles = findings.map(({ kind }) => FINDING_TITLES[kind]);
  if (findings.length <= SHORT_LIST) return null;
  return (
    <select
      aria-label={t('Kind of finding')}
      value={titles.includes(filter) ? filter : ''}
      onChange={(event) => showTab('findings', event.target.value)}
    >
      <option value="">{t('Every kind')}</option>
      {[...new Set(titles)].map((title) => (
        <option key={title} value={title}>
          {title} ({titles.filter((other) => other === title).length})
        </option>
      ))}
    </select>
  );
}

function Contents({ library, tab, filter }: { library: LibraryView; tab: LibraryTab; filter: string }): ReactNode {
  if (library[tab].length === 0) return <Nothing tab={tab} />;
  const findings = matching(library.findings, filter, ({ kind, message, skills }) =>
    [FINDING_TITLES[kind], message, ...skills].join(' '),
  );
  const skills = matching(library.skills, filter, ({ id, description, owners }) =>
    [id, description, ...owners].join(' '),
  );
  const tools = matching(library.tools, filter, ({ name, description }) => `${name} ${description ?? ''}`);
  if ({ findings, skills, tools }[tab].length === 0)
    return (
      <Empty title={t('Nothing matches')} text={t('Try fewer words.')}>
        <Button onClick={() => showTab(tab)}>{t('Clear the filter')}</Button>
      </Empty>
    );
  if (tab === 'findings') return <FindingList findings={findings} />;
  return tab === 'skills' ? <SkillTable rows={skills} library={library} /> : <ToolTable rows={tools} />;
}

export function LibraryScreen(): ReactNode {
  const { data: library, problem } = useQuery('getLibrary', []);
  const { tab, filter, action } = useLibraryView();

  const group = t('Library');
  useEffect(() => () => useLibraryView.setState({ filter: '', action: null }), []);
  useCommands([
    ...TABS.map(({ value, label }, index) => ({
      id: `library.${value}`,
      title: label,
      group,
      keys: String(index + 1),
      run: () => showTab(value),
    })),
    { id: 'library.create', title: t('Create a skill'), group, keys: 'n', run: createSkill },
  ]);
  if (!library) return <Pending problem={problem} />;
  const hasCommands = library.skills.some(({ kind }) => kind === 'command');

  return (
    <div className="page">
      {library.problems.map((own) => (
        <ProblemNote key={own.code} problem={own} />
      ))}
      <Overview library={library} />
      <section className="card library-main" aria-label={group}>
        <header className="bar">
          <Segments
            label={t('Show')}
            options={TABS.map(({ value, label }) => ({
              value,
              label: `${value === 'skills' && hasCommands ? t('Skills and commands') : label} ${library[value].length.toLocaleString('en')}`,
            }))}
            value={tab}
            onChange={showTab}
          />
          {tab === 'findings' && <KindFilter findings={library.findings} filter={filter} />}
          <span className="grow" />
          <SearchField
            command={{ id: 'library.filter', group, keys: '/' }}
            label={t('Filter')}
            value={filter}
            onChange={(text) => showTab(tab, text)}
          />
          <Button icon={Plus} onClick={createSkill}>
            {t('Create a skill')}
          </Button>
        </header>
        <Contents library={library} tab={tab} filter={filter} />
      </section>
      {action && <ActionDialog initial={action} library={library} />}
    </div>
  );
}
