import { applyPatch, createPatch, FILE_HEADERS_ONLY } from 'diff';
import { memoize } from '../memoize';
import { LoopfoldError } from '../problem';
import { isPrivatePath } from '../project/private-paths';
import { readProject } from '../project/read-project';
import { SETTINGS_PATHS } from '../project/settings';
import {
  applyEdits,
  fileNameOf,
  type FileTree,
  folderOf,
  foldersAbove,
  joinPath,
  selfAndFolders,
  textAt,
} from '../project/tree';
import type { Project } from '../project/types';
import { lineEndingOf, withLineEnding, withoutBom } from '../text';
import { compareProjects } from './boundary/edit-lines';
import type { ChangeOf, ChangeResult, FollowUp } from './change';
import { Draft } from './editing/draft';

function refuse(code: string, file: string, message: string, nextStep: string): never {
  throw new LoopfoldError({ code, file, message, nextStep });
}

const foldersOf = memoize((tree: FileTree) => foldersAbove(tree.files.keys()));

function checkedPath(tree: FileTree, written: string): string {
  const path = joinPath(written);
  if (path === '' || /^(~?[/\\]|[A-Za-z]:)/.test(written) || /^\.\.(\/|$)/.test(path) || /\p{Cc}/u.test(path)) {
    refuse(
      'outside-project',
      written,
      'This is not the path of a file inside the project.',
      'Give a path relative to the project folder.',
    );
  }
  if (isPrivatePath(path) && !SETTINGS_PATHS.includes(path)) {
    refuse(
      'private-file',
      path,
      'A plan cannot edit git’s files, Loopfold’s own or `.env` files.',
      'Edit it yourself, outside the plan.',
    );
  }
  const file = tree.files.get(path);
  if (file && file.text === undefined)
    refuse('not-text', path, `This file cannot be edited: ${file.unreadable}.`, 'Choose a text file.');
  const fileAbove = [...selfAndFolders(folderOf(path))].find((folder) => tree.files.has(folder));
  if (fileAbove || (!file && foldersOf(tree).has(path)))
    refuse(
      'path-taken',
      path,
      `This path cannot be a file, because ${fileAbove ? `\`${fileAbove}\` is one` : 'it is a folder'}.`,
      'Give the path of a file.',
    );
  return path;
}

/** The change that gives files these texts. An existing file keeps its line endings and byte order mark. */
export function editFrom(tree: FileTree, files: FollowUp['files'], title?: string): ChangeOf<'edit'> {
  const patches = files.flatMap(({ path: written, text }): ChangeOf<'edit'>['files'] => {
    const path = checkedPath(tree, written);
    const before = textAt(tree, path);
    const bom = before?.startsWith('\uFEFF') ? '\uFEFF' : '';
    const isUniform = before?.includes('\n') && withLineEnding(before, lineEndingOf(before)) === before;
    const after =
      text === null ? undefined : bom + withoutBom(isUniform ? withLineEnding(text, lineEndingOf(before ?? '')) : text);
    if (before === after) return [];
    const patch = createPatch(path, before ?? '', after ?? '', undefined, undefined, {
      context: 2,
      headerOptions: FILE_HEADERS_ONLY,
    });
    return [{ path, action: before === undefined ? 'create' : after === undefined ? 'delete' : 'patch', patch }];
  });
  if (patches.length === 0)
    refuse(
      'no-change',
      files[0]?.path ?? '',
      'The new text is the same as the old.',
      'Change the text, then try again.',
    );
  return { kind: 'edit', title, files: patches };
}

export function edit(project: Project, change: ChangeOf<'edit'>): ChangeResult {
  const draft = new Draft(project.tree);
  for (const { path: written, action, patch } of change.files) {
    const path = checkedPath(project.tree, written);
    const before = draft.text(path);
    const misfit = (cause: string): never =>
      refuse('edit-misfit', path, `The edit no longer fits: ${cause}.`, 'Remove this change and make the edit again.');
    if (action === 'create' && before !== undefined) misfit('the file now exists');
    if (action !== 'create' && before === undefined) misfit('the file is gone');
    const after = applyPatch(before ?? '', patch);
    if (after === false || (action === 'delete' && after !== ''))
      return misfit('the lines that it changes are different now');
    if (action === 'delete') draft.remove(path);
    else draft.write(path, after);
  }
  const edits = draft.edits();
  const tree = applyEdits(project.tree, edits);
  const path = change.files[0]?.path ?? '';
  const label = fileNameOf(path) === 'SKILL.md' ? `the ${fileNameOf(folderOf(path))} skill` : fileNameOf(path);
  return {
    title: change.title ?? `Edit ${label}`,
    tree,
    edits,
    successions: [],
    ...compareProjects(project, readProject(tree), edits),
  };
}
