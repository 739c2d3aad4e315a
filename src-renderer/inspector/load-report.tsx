import type { ReactNode } from 'react';
import { useProject } from '../state/workspace';
import { Badge } from '../ui/badge';
import { count, location } from '../ui/format';
import { Facts, ProblemNote, Prose } from '../ui/notes';

const SEVERITIES = {
  error: { order: 0, tone: 'worse', word: 'Error' },
  warning: { order: 1, tone: 'unclear', word: 'Warning' },
  note: { order: 2, tone: 'plain', word: 'Note' },
} as const;

export function LoadReport(): ReactNode {
  const { diagnostics, problems, taskCount, steps } = useProject();
  const { agents, skills, servers } = steps[0]!.counts;
  const sorted = diagnostics.toSorted(
    (left, right) => SEVERITIES[left.severity].order - SEVERITIES[right.severity].order,
  );

  return (
    <>
      <header className="bar">
        <h2>Baseline</h2>
        <Badge>Start</Badge>
      </header>
      <div className="scroll">
        <section className="inspector-section">
          <h3>The project as it is on disk</h3>
          {agents > 0 && (
            <p className="secondary">
              Drag a subagent onto the main loop to fold it into a skill, or onto another to merge them. Click a card
              for its details.
            </p>
          )}
          <Facts
            facts={{
              Subagents: String(agents),
              Skills: String(skills),
              'MCP servers': String(servers),
              Tasks: String(taskCount),
            }}
          />
        </section>
        <section className="inspector-section" aria-label="Load report">
          <h3>Load report</h3>
          {problems.map((problem) => (
            <ProblemNote key={problem.message} problem={problem} />
          ))}
          <p className="secondary">
            {sorted.length > 0
              ? `${count(sorted.length, 'finding')}. An error means that Claude Code would skip the file or entry.`
              : 'Every definition loads.'}
          </p>
          <ul className="divided">
            {sorted.map((diagnostic, index) => (
              <li key={index} className="report-line">
                <Badge tone={SEVERITIES[diagnostic.severity].tone}>{SEVERITIES[diagnostic.severity].word}</Badge>
                <div>
                  <p>
                    <Prose text={diagnostic.message} />
                  </p>
                  <p className="mono muted">{location(diagnostic)}</p>
                  <p className="secondary">
                    <Prose text={diagnostic.nextStep} />
                  </p>
                </div>
              </li>
            ))}
          </ul>
        </section>
      </div>
    </>
  );
}
