import { edit, editFrom } from '../../changes/edit';
import { readProject } from '../../project/read-project';
import { treeOf } from '../../project/tree';
import { planAction } from '../actions/plan-action';
import { examineLibrary } from '../library';

export const projectOf = (files) => readProject(treeOf(files));

export function examine(project, observed = {}) {
  return examineLibrary(project, {
    tasks: [],
    traffic: [],
    seenBy: { runs: project, traffic: project },
    servers: new Map(),
    contextTokens: 200_000,
    ...observed,
  });
}

export const findingsOf = (files, kind, observed?) =>
  examine(projectOf(files), observed).findings.filter((finding) => finding.kind === kind);

/** Takes an action as the plan does: through an `edit` change, and the reader again. */
export function act(project, action) {
  const { title, files, notes } = planAction(project, action);
  const result = edit(project, editFrom(project.tree, files, title));
  const text = (path) => result.tree.files.get(path)?.text;
  return { ...result, notes, text, project: readProject(result.tree) };
}

export const runLoading = (skills, passed = true, toolCalls = []) => ({
  passed,
  summary: { hops: skills.map((name) => ['main', `skill:${name}`]), toolCalls },
});

export const conversation = (skills = [], tools = {}, agents = []) => ({
  skills,
  tools,
  calls: agents.map((agent) => ({ agent })),
});
