import { loadReport } from '../graph/edges';
import { unresolvedCalls } from '../graph/references';
import { LoopfoldError } from '../problem';
import { findSkill } from '../project/access';
import { AGENT_KEYS, firstSentenceOf } from '../project/agents';
import { isRecord, parseFrontmatter, splitLines } from '../project/frontmatter';
import { CLAUDE_CODE_TOOLS } from '../project/tool-names';
import { fileNameOf, folderOf, isWithin, textAt } from '../project/tree';
import type { Agent, Diagnostic, Project } from '../project/types';
import { parseYaml } from '../project/yaml-text';
import { freeName, lineEndingOf, plural, slugOf } from '../text';
import type { FollowUp } from './change';
import { Draft } from './editing/draft';
import { editListField, setField } from './editing/frontmatter-edits';
import { setJsonValue } from './editing/json-edits';
import { applySplices } from './editing/splices';

export interface Fix {
  title: string;
  /** Works on the draft's text, so that several fixes can share a file. */
  apply: (draft: Draft) => void;
}

interface Finding {
  project: Project;
  path: string;
  text: string;
  agent: Agent | undefined;
  rewrite: (title: string, change: (text: string) => string) => Fix;
}

const TOOL_ALIASES: Record<string, string> = { readfile: 'Read', writefile: 'Write', editfile: 'Edit', shell: 'Bash' };

/** Equal for names that differ only in letter case and separators. */
function spelling(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

function respelt(name: string, known: Iterable<string>): string | undefined {
  return [...known].find((other) => other !== name && spelling(other) === spelling(name));
}

/** Writes each field that YAML rejects again, with the value that its author meant. */
function withValidYaml(text: string): string {
  const { fields = {}, spans = [] } = parseFrontmatter(text) ?? {};
  const lines = splitLines(text);
  return [...spans].reduce((fixed, [key, { from, to }]) => {
    const alone = parseYaml(lines.slice(from, to).join(''));
    const isValid = 'value' in alone && isRecord(alone.value) && Object.keys(alone.value).length === 1;
    return isValid ? fixed : setField(fixed, key, fields[key]);
  }, text);
}

function fixYaml({ text, rewrite }: Finding): Fix | false {
  return parseFrontmatter(withValidYaml(text))?.syntax === 'valid' && rewrite('Quote the value', withValidYaml);
}

function withFences(text: string): string {
  const opened = text.replace(/^(\uFEFF?)\s+(?=---)/, '$1');
  if (parseFrontmatter(opened)) return opened;
  const lines = splitLines(opened);
  const end = lines.findIndex((line, index) => index > 1 && !/^([\w-]+:|\s+\S|- )/.test(line));
  return end === -1 ? text : lines.toSpliced(end, 0, `---${lineEndingOf(text)}`).join('');
}

function nameFix({ project, path, rewrite }: Finding, wanted: string): Fix | false {
  const name = freeName(slugOf(wanted), (candidate) =>
    project.agents.some((other) => other.path !== path && other.name === candidate),
  );
  return slugOf(wanted) !== '' && rewrite(`Name it ${name}`, (text) => setField(text, 'name', name));
}

const FIXES: Record<string, (finding: Finding) => Fix | false | undefined> = {
  'yaml-broken': fixYaml,
  'yaml-recovered': fixYaml,
  'frontmatter-fence': ({ text, rewrite }) => withFences(text) !== text && rewrite('Repair the fences', withFences),
  'non-standard-fence': ({ rewrite }) => rewrite('Shorten the fence', (text) => text.replace(/^-{4,}/m, '---')),
  'missing-name': (finding) =>
    // A key in the wrong case is put right by its own fix.
    !respelt('name', Object.keys(finding.agent?.fields ?? {})) && nameFix(finding, finding.agent?.name ?? ''),
  'invalid-name': (finding) => nameFix(finding, finding.agent?.name ?? ''),
  'duplicate-name'(finding) {
    const { project, agent, path } = finding;
    const first = project.agents.find(({ callName }) => callName === agent?.callName);
    const place =
      folderOf(path) === folderOf(first?.path ?? '')
        ? fileNameOf(path).replace(/\.md$/i, '')
        : fileNameOf(folderOf(path));
    return first !== agent && !agent?.origin && nameFix(finding, `${agent?.name}-${place}`);
  },
  'missing-description'({ agent, rewrite }) {
    const description = firstSentenceOf(agent?.body ?? '');
    if (description === '' || respelt('description', Object.keys(agent?.fields ?? {}))) return false;
    return rewrite('Add a description', (text) => setField(text, 'description', description));
  },
  'unknown-key'({ agent, rewrite }) {
    const keys = Object.keys(agent?.fields ?? {});
    const renames = keys.flatMap((key) => {
      const meant = spelling(key) === 'allowedtools' ? 'tools' : respelt(key, AGENT_KEYS);
      return meant && !keys.includes(meant) ? [{ key, meant }] : [];
    });
    const rename = (text: string, { key, meant }: (typeof renames)[number]): string =>
      text.replace(new RegExp(`^${key}(?=:)`, 'm'), meant);
    return (
      renames.length > 0 &&
      rewrite(`Rename to ${renames.map(({ meant }) => meant).join(', ')}`, (text) => renames.reduce(rename, text))
    );
  },
  'unknown-tool'({ agent, rewrite }) {
    const meant = (tool: string): string =>
      respelt(tool, CLAUDE_CODE_TOOLS) ??
      (Object.hasOwn(TOOL_ALIASES, spelling(tool)) ? (TOOL_ALIASES[spelling(tool)] as string) : tool);
    const gained = agent?.tools?.filter((tool) => meant(tool) !== tool).map(meant) ?? [];
    return (
      gained.length > 0 &&
      rewrite(`Correct to ${gained.join(', ')}`, (text) => editListField(text, 'tools', (tools) => tools.map(meant)))
    );
  },
  'missing-skill': ({ project, agent, rewrite }) =>
    !agent?.origin &&
    rewrite('Take it out of skills', (text) =>
      editListField(text, 'skills', (names) => names.filter((name) => findSkill(project, name, agent))),
    ),
  'mcp-url-without-type'({ project, path, rewrite }) {
    const untyped = project.servers.filter(
      ({ path: own, entry }) => own === path && entry.url && !entry.type && !entry.command,
    );
    const addType = (text: string, { name, entry }: (typeof untyped)[number]): string => {
      const type = /^wss?:/.test(entry.url ?? '') ? 'ws' : /\/sse\/?$/.test(entry.url ?? '') ? 'sse' : 'http';
      return setJsonValue(text, [...(text.includes('"mcpServers"') ? ['mcpServers'] : []), name, 'type'], type);
    };
    return path.endsWith('.json') && rewrite('Add the type', (text) => untyped.reduce(addType, text));
  },
  'skill-name-differs-from-folder': ({ path, rewrite }) =>
    rewrite(`Name it ${fileNameOf(folderOf(path))}`, (text) => setField(text, 'name', fileNameOf(folderOf(path)))),
  'skill-misplaced'({ project: { tree }, path }) {
    const [from, to] = [folderOf(path), folderOf(path).replace(/(?<=\.claude\/skills\/).*\//, '')];
    const own = [...tree.files.keys()].filter((other) => isWithin(other, from));
    const isBlocked =
      [...tree.files.keys()].some((other) => isWithin(other, to)) ||
      own.some((other) => textAt(tree, other) === undefined);
    const apply = (draft: Draft): void => {
      for (const old of own) {
        draft.write(old === path ? `${to}/SKILL.md` : to + old.slice(from.length), draft.text(old) ?? '');
        draft.remove(old);
      }
    };
    // An edit carries text alone, so a script would lose its mode.
    return !isBlocked && own.every((other) => other.endsWith('.md')) && { title: `Move it to ${to}`, apply };
  },
  'unresolved-agent'({ project, path, text, rewrite }) {
    const names = project.agents.map(({ callName }) => callName);
    const corrected = (current: string): string =>
      applySplices(
        current,
        unresolvedCalls(project, current).flatMap(({ name, offset }) => {
          const [meant, start] = [respelt(name, names), current.indexOf(name, offset + 'subagent_type'.length)];
          return meant ? { start, end: start + name.length, text: meant } : [];
        }),
      );
    return path.endsWith('.md') && corrected(text) !== text && rewrite('Correct the name', corrected);
  },
};

/** The same in every variant that still has the fault. */
export function findingId({ code, path }: Diagnostic): string {
  return `${code}:${path}`;
}

/** Null where only the author can know what was meant. */
export function fixFor(project: Project, { code, path }: Diagnostic): Fix | null {
  const [text, find] = [textAt(project.tree, path), FIXES[code]];
  if (text === undefined || !find) return null;
  const rewrite: Finding['rewrite'] = (title, change) => ({ title, apply: (draft) => draft.update(path, change) });
  return find({ project, path, text, rewrite, agent: project.agents.find((agent) => agent.path === path) }) || null;
}

/** One edit that fixes the given findings or, with none given, every error and warning that has a fix. */
export function fixEdit(project: Project, ids?: readonly string[]): Omit<FollowUp, 'reason'> {
  const wanted = loadReport(project).filter(
    (finding) => ids?.includes(findingId(finding)) ?? finding.severity !== 'note',
  );
  const fixes = [...new Map(wanted.map((finding) => [findingId(finding), finding])).values()].flatMap((finding) => {
    const fix = fixFor(project, finding);
    return fix ? [{ ...fix, path: finding.path }] : [];
  });
  const [first] = fixes;
  if (!first) {
    const message = ids
      ? 'The newest variant has no such finding with a fix.'
      : 'No error or warning in the load report has a fix.';
    throw new LoopfoldError({ code: 'no-fix', message, nextStep: 'The load report says what to change in each file.' });
  }
  const draft = new Draft(project.tree);
  for (const { apply } of fixes) apply(draft);
  return {
    title: fixes.length === 1 ? `Fix ${fileNameOf(first.path)}` : `Fix ${plural(fixes.length, 'finding')}`,
    files: draft.edits().map(({ path, after }) => ({ path, text: after })),
  };
}
