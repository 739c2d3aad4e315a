import { sum } from '../collections';
import { FILE_TOOLS } from '../loop/built-in-tools';
import type { Project } from '../project/types';
import { freeName } from '../text';
import { careFindings } from './findings/care';
import { formFindings } from './findings/form';
import { listingBudgetOf, listingFindings } from './findings/listing';
import { overlapFindings } from './findings/overlap';
import { pastedReferenceFindings } from './findings/pasted-reference';
import { ruleFindings } from './findings/prompt-rules';
import { toolFindings } from './findings/tools';
import { type Observations, skillRows, toolRows } from './inventory';
import { type Library, SEVERITIES } from './types';

/** A project's skills and tools with their figures, and what is wrong with them, the worst first. */
export function examineLibrary(project: Project, observed: Observations): Library {
  const skills = skillRows(project, observed);
  const tools = toolRows(project, observed, FILE_TOOLS);
  const budget = listingBudgetOf(observed.contextTokens);
  const findings = [
    ...formFindings(project),
    ...ruleFindings(project),
    ...overlapFindings(project, observed.seenBy.runs === project ? observed.tasks : []),
    ...listingFindings(skills, budget),
    ...toolFindings(project, tools),
    ...pastedReferenceFindings(project),
    ...careFindings(project, skills),
  ].sort((first, second) => SEVERITIES.indexOf(first.severity) - SEVERITIES.indexOf(second.severity));
  const ids = new Set<string>();
  return {
    skills,
    tools,
    unlistedServers: [...observed.servers].flatMap(([id, listed]) => (listed ? [] : [id])),
    findings: findings.map((finding) => {
      const id = freeName(finding.id, (candidate) => ids.has(candidate));
      ids.add(id);
      return { ...finding, id };
    }),
    listing: { tokens: sum(skills.map(({ listingTokens }) => listingTokens)), budget },
    runs: sum(observed.tasks.map(({ runs }) => runs.length)),
    conversations: observed.traffic.length,
  };
}
