import './notes.css';
import { CircleAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../src-main/api/contract';
import { refresh } from '../state/workspace';
import { Button } from './controls';
import { location } from './format';
import { t } from './i18n';

/** The engine's sentences mark names with backticks. Nothing else in them is markup. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function ProblemNote({
  problem,
  children,
}: {
  problem: Problem | null | undefined;
  children?: ReactNode;
}): ReactNode {
  if (!problem) return null;
  return (
    <div className="note tone-worse" role="alert">
      <CircleAlert />
      <div className="grow">
        <p>
          <b>
            <Prose text={problem.message} />
          </b>
        </p>
        {problem.file && <p className="mono muted">{location({ path: problem.file, line: problem.line })}</p>}
        <p>
          <Prose text={problem.nextStep} />
        </p>
      </div>
      {children}
    </div>
  );
}

export function Warnings({ texts }: { texts: string[] }): ReactNode {
  if (texts.length === 0) return null;
  return (
    <div className="note tone-unclear">
      <TriangleAlert />
      <div className="grow stack">
        {texts.map((text) => (
          <p key={text}>
            <Prose text={text} />
          </p>
        ))}
      </div>
    </div>
  );
}

export function Empty({ title, text, children }: { title: string; text: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h2>{title}</h2>
      <p className="muted">{text}</p>
      <div className="row">{children}</div>
    </div>
  );
}

/** Stands in for a view that has not arrived: why it failed, or else that it is on its way. */
export function Pending({ problem }: { problem?: Problem | null }): ReactNode {
  if (!problem) return <output className="empty muted pending">{t('Loading…')}</output>;
  return (
    <div className="page">
      <ProblemNote problem={problem}>
        <Button small onClick={refresh}>
          {t('Try again')}
        </Button>
      </ProblemNote>
    </div>
  );
}

/** Rows without a value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts)
        .filter(([, value]) => Boolean(value))
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
