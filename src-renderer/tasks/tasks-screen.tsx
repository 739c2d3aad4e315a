import './tasks.css';
import { Lock, Plus, Sparkles, Upload } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import type { CoverageGap, TaskEntry } from '../../src-main/api/contract';
import { PRIVATE_TASKS_FILE } from '../../src-main/api/trace-contract';
import { useQuery } from '../state/use-query';
import { openDialog, searchTraces } from '../state/view';
import { useNewestStep } from '../state/workspace';
import { useFirstFew } from '../suggestions/first-few';
import { Badge } from '../ui/badge';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { ContextMenu } from '../ui/menu';
import { moveFocusWithArrows } from '../ui/move-focus';
import { Empty, Pending, ProblemNote, Prose } from '../ui/notes';
import { SearchField } from '../ui/search-field';
import { ShareDialog } from './share-dialog';
import { addTask, draftFromExamples, draftWithModel, importTasks } from './task-actions';
import { describeChecks, toCheckRows } from './task-form';

function Entry({ entry: { task, file, skill } }: { entry: TaskEntry }): ReactNode {
  const [isSharing, setIsSharing] = useState(false);
  const isPrivate = file === PRIVATE_TASKS_FILE;
  const edit = (): void => openDialog({ kind: 'task', task, replacing: task.id, isPrivate });
  const items = [
    { label: t('Edit…'), onSelect: edit },
    {
      label: t('Duplicate…'),
      onSelect: () => openDialog({ kind: 'task', task: { ...task, id: `${task.id}-copy` }, isPrivate }),
    },
    { label: t('Find its runs'), onSelect: () => searchTraces({ taskId: task.id }) },
    isPrivate && { label: t('Share…'), onSelect: () => setIsSharing(true) },
  ];
  return (
    <li className="row">
      <ContextMenu items={items}>
        <button type="button" className="task-entry" title={file} data-row onClick={edit}>
          <span className="row">
            <b className="nowrap">{task.id}</b>
            <span className="clip grow muted">“{task.turns[0]}”</span>
            {task.turns.length > 1 && <Badge>{t('{{count}} turns', { count: task.turns.length })}</Badge>}
            {skill && <Badge>{t('Skill {{name}}', { name: skill })}</Badge>}
            {task.guard && <Badge tone="accent">{t('Guard')}</Badge>}
            {task.never_break && <Badge tone="accent">{t('Never break')}</Badge>}
            {isPrivate && <Badge icon={Lock}>{t('Private')}</Badge>}
          </span>
          <small className="clip">{describeChecks(toCheckRows(task.checks))}</small>
        </button>
      </ContextMenu>
      {isPrivate && (
        <Button small onClick={() => setIsSharing(true)}>
          {t('Share…')}
        </Button>
      )}
      {isSharing && <ShareDialog task={task} onClose={() => setIsSharing(false)} />}
    </li>
  );
}

function Coverage({ gaps }: { gaps: CoverageGap[] }): ReactNode {
  const nodes = useQuery('getVariant', [useNewestStep().id]).data?.nodes ?? [];
  const changed = new Set(nodes.filter(({ isNew }) => isNew).map(({ id }) => id));
  // A check cannot hold until a task reaches what was changed.
  const isUrgent = ({ kind, draft: { checks } }: CoverageGap): boolean =>
    kind === 'boundary' ||
    (kind !== 'chain' &&
      [...(checks.agents ?? []), ...(checks.skills ?? [])].some((name) => changed.has(`${kind}:${name}`)));
  const [shown, more] = useFirstFew(gaps.toSorted((left, right) => Number(isUrgent(right)) - Number(isUrgent(left))));
  return (
    <section className="card padded stack" aria-label={t('Coverage')}>
      <h3>{t('Coverage')}</h3>
      <p className="secondary">{gaps.length > 0 ? t('A break here would go unnoticed.') : t('No gap was found.')}</p>
      <ul className="divided">
        {shown.map(({ message, draft }, index) => (
          <li key={index} className="row">
            <p className="grow">
              <Prose text={message} />
            </p>
            <Button small onClick={() => openDialog({ kind: 'task', task: draft })}>
              {t('Start task')}
            </Button>
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}

function TaskList({ tasks }: { tasks: TaskEntry[] }): ReactNode {
  const [text, setText] = useState('');
  const list = useRef<HTMLUListElement>(null);
  const wanted = text.trim().toLowerCase();
  const shown = tasks.filter(({ task }) =>
    [task.id, ...task.turns, ...task.tags].some((part) => part.toLowerCase().includes(wanted)),
  );
  const enterList = (): void => list.current?.querySelector('button')?.focus();
  return (
    <section className="card task-list" aria-label={t('Task list')}>
      <header className="bar">
        <h3>{t('Tasks')}</h3>
        <span className="secondary">{tasks.length}</span>
        <span className="push" />
        <SearchField
          command={{ id: 'tasks.filter', group: t('Tasks'), keys: '/' }}
          label={t('Filter tasks')}
          value={text}
          onChange={setText}
          onEnter={enterList}
          onDown={enterList}
        />
        <Button icon={Upload} onClick={importTasks}>
          {t('Import…')}
        </Button>
        <Button onClick={draftFromExamples}>{t('Draft from examples')}</Button>
        <Button icon={Sparkles} onClick={draftWithModel}>
          {t('Draft with the model…')}
        </Button>
        <Button look="accent" icon={Plus} onClick={addTask}>
          {t('Add a task')}
        </Button>
      </header>
      {tasks.length === 0 && (
        <Empty
          title={t('Ten tasks is a start')}
          text={t(
            'The quickest way is to draft them from the examples in your subagents’ descriptions, which needs no key, and review them in one list.',
          )}
        >
          <Button look="primary" onClick={draftFromExamples}>
            {t('Draft them now')}
          </Button>
        </Empty>
      )}
      {tasks.length > 0 && shown.length === 0 && <Empty title={t('No task matches')} text={t('Try fewer words.')} />}
      <ul ref={list} className="scroll" onKeyDown={moveFocusWithArrows}>
        {shown.map((entry) => (
          <Entry key={`${entry.file} ${entry.task.id}`} entry={entry} />
        ))}
      </ul>
    </section>
  );
}

export function TasksScreen(): ReactNode {
  const { data: view, problem } = useQuery('getTasks', []);
  if (!view) return <Pending problem={problem} />;
  return (
    <div className="page">
      <ProblemNote problem={view.problem} />
      <div className="columns">
        <TaskList tasks={view.tasks} />
        <aside className="scroll">
          <Coverage gaps={view.gaps} />
        </aside>
      </div>
    </div>
  );
}
