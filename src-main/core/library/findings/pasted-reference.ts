import { fencedLines } from '../../changes/editing/markdown';
import { memoize } from '../../memoize';
import { subagentsOf } from '../../project/access';
import type { Project } from '../../project/types';
import { estimateTokens, slugOf } from '../../text';
import { freeSkillName } from '../actions/new-skill';
import { agentPrompt, type PromptFile, type PromptSection, sectionsOf, systemPromptFiles } from '../prompts';
import type { LibraryFinding } from '../types';

/** The system prompt is paid for in every request, and a subagent's only when it is called. */
const FEWEST_TOKENS = { system: 400, subagent: 800 };
const LOOKED_UP_SHARE = { plain: 0.7, titled: 0.4 };
const REFERENCE_TITLE =
  /\b(reference|appendix|glossary|catalog(ue)?|price|pricing|rates|faq|schemas?|endpoints?|codes|examples?)\b|参考|附录|术语|目录|价格|常见问题|示例|一览|速查/i;
/** What is needed on every call belongs in the prompt, however it is laid out. */
const ALWAYS_NEEDED =
  /\b(output|response|report|format|template|workflow|process|procedure|steps?|phases?|rules?|routing|instructions|deliverables?)\b|输出|格式|模板|流程|步骤|规则|交付/i;
/** A table row, or a line such as `- E42: the battery is flat`. */
const DATA_LINE = /^\s*\||^\s*[-*]?\s*[`*]*[\w./-]*\d[\w./-]*[`*]*\s*[:：=,\t–—-]\s*\S|^\s*[-*]?\s*\**[QA问答]\**[:：]/;

/** Only this much of a line is tried, since the pattern backtracks. */
const TELLING_START = 60;

function isPasted({ title, lines }: PromptSection, fewestTokens: number): boolean {
  const tokens = estimateTokens(lines.join('\n'));
  if (tokens < fewestTokens || ALWAYS_NEEDED.test(title)) return false;
  const fenced = fencedLines(lines);
  const lookedUp = estimateTokens(
    lines.filter((line, index) => fenced[index] || DATA_LINE.test(line.slice(0, TELLING_START))).join('\n'),
  );
  if (!REFERENCE_TITLE.test(title)) return lookedUp / tokens >= LOOKED_UP_SHARE.plain;
  return lookedUp / tokens >= LOOKED_UP_SHARE.titled || tokens >= 2 * fewestTokens;
}

/** The outermost such sections. A title over the whole file is none, and nor is a part of what is always needed. */
function pastedSections(file: PromptFile, fewestTokens: number): PromptSection[] {
  if (estimateTokens(file.body) < fewestTokens) return [];
  const sections = sectionsOf(file);
  const [first] = sections;
  const last = sections.at(-1);
  const isTitle = first && last && first !== last && first.line + first.lines.length > last.line;
  let settledTo = 0;
  return sections.slice(isTitle ? 1 : 0).filter((section) => {
    if (section.line < settledTo) return false;
    const isFound = isPasted(section, fewestTokens);
    if (isFound || ALWAYS_NEEDED.test(section.title)) settledTo = section.line + section.lines.length;
    return isFound;
  });
}

function findingsIn(project: Project, file: PromptFile, isSystem: boolean): LibraryFinding[] {
  const { path, agent } = file;
  // A skill is shared, and what git ignores is not.
  if (project.tree.files.get(path)?.ignored) return [];
  return pastedSections(file, FEWEST_TOKENS[isSystem ? 'system' : 'subagent']).map(({ title, line, lines }) => {
    const subject = title.replace(/[`*<>]/g, '').replace(/^[^\p{L}\p{N}]+/u, '');
    const description = /\p{Script=Han}/u.test(subject)
      ? `${subject}的参考资料。需要查阅${subject}时使用。`
      : `Reference: ${subject}. Use when a request needs details from it.`;
    const name = freeSkillName(
      project,
      [isSystem ? '' : agent?.name, slugOf(subject, 40) || 'reference'].join(' '),
      agent,
    );
    const tokens = estimateTokens(lines.join('\n')).toLocaleString('en');
    return {
      id: `pasted:${path}:${line}`,
      kind: 'pasted-reference',
      severity: isSystem ? 'warning' : 'note',
      message: `“${subject}” in ${isSystem ? `\`${path}\`` : `the prompt of \`${agent?.name}\``} is about ${tokens} tokens of reference material, sent with ${isSystem ? 'every request' : 'each of its requests'}.`,
      skills: [],
      evidence: [{ path, line }],
      actions: [{ kind: 'move-section', path, line, name, description }],
    };
  });
}

export const pastedReferenceFindings = memoize((project: Project): LibraryFinding[] => [
  ...systemPromptFiles(project).flatMap((file) => findingsIn(project, file, true)),
  ...subagentsOf(project).flatMap((agent) => findingsIn(project, agentPrompt(project, agent), false)),
]);
