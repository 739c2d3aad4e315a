import { useState, type ReactNode } from 'react';
import type { Finding } from '../../src-main/api/contract';
import { FixDialog } from '../reading/fix-dialog';
import { ManifestButton } from '../reading/manifest-button';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { attempt } from '../state/view';
import { useProject } from '../state/workspace';
import { Badge } from '../ui/badge';
import { Button, Choice } from '../ui/controls';
import { location } from '../ui/format';
import { t } from '../ui/i18n';
import { Facts, Pending, ProblemNote, Prose } from '../ui/notes';

const SEVERITIES = {
  error: { tone: 'worse', word: t('Error') },
  warning: { tone: 'unclear', word: t('Warning') },
  note: { tone: 'plain', word: t('Note') },
} as const;
const PAGE = 50;

function FindingLine({ finding, onFix }: { finding: Finding; onFix: () => void }): ReactNode {
  const { severity, message, nextStep, fix, isSettled } = finding;
  return (
    <li className="report-line">
      <Badge tone={SEVERITIES[severity].tone}>{SEVERITIES[severity].word}</Badge>
      <div>
        <p>
          <Prose text={message} />
        </p>
        <p className="mono muted">{location(finding)}</p>
        <p className="secondary">{isSettled ? t('The plan settles this.') : <Prose text={nextStep} />}</p>
        {fix && (
          <div className="row">
            <Button small title={fix} onClick={onFix}>
              {t('Fix…')}
            </Button>
          </div>
        )}
      </div>
    </li>
  );
}

function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const [fixing, setFixing] = useState<string[] | null>(null);
  const [shown, setShown] = useState(PAGE);
  const fixable = [...new Set(findings.filter(({ fix, severity }) => fix && severity !== 'note').map(({ id }) => id))];
  if (findings.length === 0) return <p className="secondary">{t('Every definition loads.')}</p>;
  return (
    <>
      <p className="secondary">
        {t('{{count}} findings.', { count: findings.length, defaultValue_one: '{{count}} finding.' })}{' '}
        {t('An error means that Claude Code would skip the file or entry.')}
      </p>
      {fixable.length > 1 && (
        <Button onClick={() => setFixing(fixable)}>
          {t('Fix {{count}} errors and warnings…', { count: fixable.length })}
        </Button>
      )}
      <ul className="divided">
        {findings.slice(0, shown).map((finding, index) => (
          <FindingLine key={index} finding={finding} onFix={() => setFixing([finding.id])} />
        ))}
      </ul>
      {findings.length > shown && <Button onClick={() => setShown(shown + PAGE)}>{t('Show more findings')}</Button>}
      {fixing && <FixDialog ids={fixing} onClose={() => setFixing(null)} />}
    </>
  );
}

export function LoadReport(): ReactNode {
  const { problems, taskCount, steps } = useProject();
  const { agents, skills, servers } = steps[0]!.counts;
  const nodes = useQuery('getVariant', [steps[0]!.id]).data?.nodes ?? [];
  const commands = nodes.filter(({ kind }) => kind === 'command').length;
  const { data: report, problem } = useQuery('getLoadReport', []);

  return (
    <>
      <header className="bar">
        <h2>{t('Baseline')}</h2>
        <Badge>{t('Start')}</Badge>
      </header>
      <div className="scroll">
        <section className="inspector-section">
          <h3>{t('The project as it is on disk')}</h3>
          {agents > 0 && (
            <p className="secondary">
              {t(
                'Drag a subagent onto the main loop to fold it into a skill, or onto another to merge them. Click a card for its details.',
              )}
            </p>
          )}
          <Facts
            facts={{
              [t('Subagents')]: String(agents),
              [t('Skills')]: String(skills),
              ...(commands > 0 && { [t('Commands')]: String(commands) }),
              [t('MCP servers')]: String(servers),
              [t('Tasks')]: String(taskCount),
            }}
          />
          <Choice
            label={t('Include my own agents and skills')}
            hint={t('From ~/.claude, read-only.')}
            checked={report?.includesUser ?? false}
            onChange={(included) => attempt(() => api.includeUserDefinitions(included))}
          />
          <ManifestButton />
        </section>
        <section className="inspector-section" aria-label={t('Load report')}>
          <h3>{t('Load report')}</h3>
          {problems.map((known) => (
            <ProblemNote key={known.message} problem={known} />
          ))}
          {report ? <Findings findings={report.findings} /> : <Pending problem={problem} />}
        </section>
      </div>
    </>
  );
}
