import { writeFileSync } from 'atomically';
import { join } from 'node:path';
import type { Manifest, ManifestPreview, ReadingApi } from '../../api/contract';
import { manifestText } from '../../core/changes/editing/manifest-edits';
import { findingId, fixEdit, fixFor } from '../../core/changes/fixes';
import { loadReport } from '../../core/graph/edges';
import { relationsOf } from '../../core/graph/relations';
import { nodeName } from '../../core/graph/types';
import { LoopfoldError } from '../../core/problem';
import { MANIFEST_PATH, manifestSchema, readManifest } from '../../core/project/manifest';
import {
  DRAFT_SYSTEM,
  draftPrompt,
  findCandidates,
  guessManifest,
  parseDraft,
  withCallerCode,
} from '../../core/project/manifest-draft';
import { bodyLine } from '../../core/project/origin';
import { readProject } from '../../core/project/read-project';
import { applyEdits, type FileTree } from '../../core/project/tree';
import type { Diagnostic } from '../../core/project/types';
import { oneLine, shorten } from '../../core/text';
import { entryAt } from '../apply/paths';
import type { Question } from '../models/ask-once';
import { ask, estimate, questionFor } from '../models/assistance';
import type { Workspace } from '../workspace/workspace';
import { masked } from './masked';
import type { MethodContext } from './open-project';

/** A broken manifest is the user's to repair, since saving over it would lose what they wrote. */
function soundManifest(tree: FileTree): Manifest | null {
  const faults: Diagnostic[] = [];
  const manifest = readManifest(tree, faults);
  if (!faults[0]) return manifest;
  const { code, message, path: file, line, nextStep } = faults[0];
  throw new LoopfoldError({ code, message, file, line, nextStep });
}

function previewOf(tree: FileTree, manifest: Manifest): ManifestPreview {
  soundManifest(tree);
  const parsed = manifestSchema.safeParse(manifest);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new LoopfoldError({
      code: 'manifest-invalid',
      message: `\`${issue?.path.join('.')}\` is wrong (${issue?.message}).`,
      nextStep: 'Correct that field.',
    });
  }
  const text = manifestText(tree, withCallerCode(tree, parsed.data));
  const project = readProject(applyEdits(tree, [{ path: MANIFEST_PATH, before: null, after: text }]));
  return {
    text,
    prompts: project.agents
      .filter(({ origin, body }) => origin?.kind === 'manifest' && body !== '')
      .map((agent) => ({
        agent: agent.name,
        path: agent.path,
        line: bodyLine(project, agent),
        text: shorten(oneLine(agent.body), 120),
      })),
    diagnostics: project.diagnostics.filter(({ path }) => path === MANIFEST_PATH),
  };
}

function draftQuestion(workspace: Workspace): Question {
  const { tree } = workspace.baseline.project;
  return questionFor(workspace, DRAFT_SYSTEM, draftPrompt(tree, findCandidates(tree)), 2000);
}

export function readingMethods({ current, refreshed, events }: MethodContext): ReadingApi {
  return {
    listRelations: async (variant) =>
      relationsOf(current().workspace.variant(variant).project).map((relation) => ({
        ...relation,
        from: nodeName(relation.from),
        to: nodeName(relation.to),
      })),
    async getLoadReport() {
      const { workspace } = current();
      const { baseline, newest } = workspace;
      const remaining = new Set(loadReport(newest.project).map(findingId));
      const findings = loadReport(baseline.project).map((finding) => {
        const id = findingId(finding);
        const isSettled = !remaining.has(id);
        return { ...finding, id, isSettled, fix: isSettled ? null : (fixFor(newest.project, finding)?.title ?? null) };
      });
      const { files, user } = baseline.project.tree;
      return masked(workspace, { findings, includesUser: user !== undefined, hasManifest: files.has(MANIFEST_PATH) });
    },
    proposeFix: async (ids) => ({ kind: 'edit', ...fixEdit(refreshed().workspace.newest.project, ids) }),
    async includeUserDefinitions(included) {
      current().workspace.includesUser = included;
      refreshed();
      events.changed();
    },
    async startManifest() {
      const { tree } = current().workspace.baseline.project;
      const candidates = findCandidates(tree);
      return { ...candidates, manifest: soundManifest(tree) ?? guessManifest(tree, candidates) };
    },
    previewManifest: async (manifest) => previewOf(current().workspace.baseline.project.tree, manifest),
    estimateManifestDraft: async () => estimate(current().workspace, draftQuestion(current().workspace)),
    async draftManifest() {
      const { workspace } = refreshed();
      const { tree } = workspace.baseline.project;
      const command = soundManifest(tree)?.command;
      const { text } = await ask(workspace, draftQuestion(workspace)).finally(() => events.changed());
      return { ...parseDraft(tree, text), command };
    },
    async saveManifest(manifest) {
      const { dir, baseline } = refreshed().workspace;
      const { tree } = baseline.project;
      const file = join(dir, MANIFEST_PATH);
      if (entryAt(file) && (tree.links.has(MANIFEST_PATH) || !tree.files.has(MANIFEST_PATH))) {
        throw new LoopfoldError({
          code: 'path-taken',
          file,
          message: 'A link or a folder has the manifest’s name.',
          nextStep: 'Move it away, or edit the manifest yourself.',
        });
      }
      writeFileSync(file, previewOf(tree, manifest).text);
      refreshed();
      events.changed();
    },
  };
}
