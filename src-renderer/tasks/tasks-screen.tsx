import './tasks.css';
import { Plus, Sparkles, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CoverageGap, TaskEntry } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { attempt, openDialog } from '../state/view';
import { Badge } from '../ui/badge';
import { Button } from '../ui/controls';
import { count } from '../ui/format';
import { Empty, ProblemNote, Prose } from '../ui/notes';
import { describeChecks, toCheckRows } from './task-form';

async function importTasks(): Promise<void> {
  const path = await api.pickFile('Import tasks from golden.jsonl, evals.json or CSV');
  if (path) openDialog({ kind: 'review', drafts: await api.readTaskFile(path) });
}

async function draftFromExamples(): Promise<void> {
  openDialog({ kind: 'review', drafts: await api.draftTasks('examples') });
}

function Entry({ entry: { task, file, skill } }: { entry: TaskEntry }): ReactNode {
  return (
    <li>
      <button
        type="button"
        className="task-entry"
        title={file}
        onClick={() => openDialog({ kind: 'task', task, replacing: task.id })}
      >
        <span className="row">
          <b className="nowrap">{task.id}</b>
          <span className="clip grow muted">“{task.turns[0]}”</span>
          {task.turns.length > 1 && <Badge>{count(task.turns.length, 'turn')}</Badge>}
          {skill && <Badge>Skill {skill}</Badge>}
          {task.guard && <Badge tone="accent">Guard</Badge>}
          {task.never_break && <Badge tone="accent">Never break</Badge>}
        </span>
        <small className="clip">{describeChecks(toCheckRows(task.checks))}</small>
      </button>
    </li>
  );
}

function Coverage({ gaps }: { gaps: CoverageGap[] }): ReactNode {
  return (
    <section className="card padded stack" aria-label="Coverage">
      <h3>Coverage</h3>
      <p className="secondary">{gaps.length > 0 ? 'A break here would go unnoticed.' : 'No gap was found.'}</p>
      <ul className="divided">
        {gaps.map(({ message, draft }, index) => (
          <li key={index} className="row">
            <p className="grow">
              <Prose text={message} />
            </p>
            <Button small onClick={() => openDialog({ kind: 'task', task: draft })}>
              Start task
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function TasksScreen(): ReactNode {
  const { data: view, problem } = useQuery('getTasks', []);
  return (
    <div className="page">
      <ProblemNote problem={problem ?? view?.problem} />
      {view && (
        <div className="columns">
          <section className="card task-list" aria-label="Task list">
            <header className="bar">
              <h3>Tasks</h3>
              <span className="secondary grow">{view.tasks.length}</span>
              <Button icon={Upload} onClick={() => attempt(importTasks)}>
                Import…
              </Button>
              <Button onClick={() => attempt(draftFromExamples)}>Draft from examples</Button>
              <Button icon={Sparkles} onClick={() => openDialog({ kind: 'draft-tasks' })}>
                Draft with the model…
              </Button>
              <Button look="accent" icon={Plus} onClick={() => openDialog({ kind: 'task' })}>
                Add a task
              </Button>
            </header>
            {view.tasks.length === 0 && (
              <Empty
                title="Ten tasks is a start"
                text="The quickest way is to draft them from the examples in your subagents’ descriptions, which needs no key, and review them in one list."
              />
            )}
            <ul className="scroll">
              {view.tasks.map((entry) => (
                <Entry key={`${entry.file} ${entry.task.id}`} entry={entry} />
              ))}
            </ul>
          </section>
          <aside className="scroll">
            <Coverage gaps={view.gaps} />
          </aside>
        </div>
      )}
    </div>
  );
}
