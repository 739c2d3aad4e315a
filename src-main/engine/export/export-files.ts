import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { chainOf, type Variant } from '../../core/changes/plan';
import { apiBundle } from '../../core/export/api/api-export';
import type { ListedTools } from '../../core/export/api/tool-definitions';
import { type Bundle, type Entry, textEntry } from '../../core/export/bundle';
import { filesAt, pathsNamedBy } from '../../core/export/local-files';
import { secretsOf } from '../../core/changes/variant-secrets';
import { mask } from '../../core/project/secrets';
import { pluginBundle } from '../../core/export/plugin/plugin-export';
import { projectBundle } from '../../core/export/project-export';
import { skillsBundle } from '../../core/export/skills-export';
import { LoopfoldError } from '../../core/problem';
import { withoutUserFiles } from '../../core/project/origin';
import { readProject } from '../../core/project/read-project';
import type { McpServer } from '../../core/project/types';
import { entryAt, pathWithin, realLocation } from '../apply/paths';
import { isGitIgnored } from '../workspace/git-ignore';
import { STATE_FOLDER } from '../workspace/state-folder';
import { exportPatch } from './export-patch';
import { render } from './render';
import { writeFolder, writeSingleFile } from './write-target';

export interface ExportRequest {
  dir: string;
  variant: Variant;
  format: 'project' | 'skills' | 'plugin' | 'api' | 'patch';
  out: string;
  /** By server id. A server that was not started is absent. */
  listedTools: ListedTools;
}

type Exported = { files: string[]; notes: string[] };

/** This module lies at different depths in the source and in a build. */
function loopTemplates(from = import.meta.dirname): [string, Entry][] {
  const folder = join(from, 'resources/templates/api');
  if (!existsSync(folder) && dirname(from) !== from) return loopTemplates(dirname(from));
  return readdirSync(folder).map((name) => [name, textEntry(readFileSync(join(folder, name), 'utf8'))]);
}

function bundleOf({ dir, variant, format, listedTools }: ExportRequest): Bundle & { servers?: McpServer[] } {
  if (format === 'project') return projectBundle(variant.project);
  if (format === 'skills') return skillsBundle(variant);
  if (format === 'plugin') return pluginBundle(variant.project, basename(realpathSync.native(dir)), listedTools);
  const { entries, notes } = apiBundle(variant.project, listedTools);
  return { entries: new Map([...entries, ...loopTemplates()]), notes };
}

/** Definitions exported into the project would be read back as a second set of its agents and skills. */
function refuseVisibleTarget({ dir, out }: ExportRequest): void {
  const inside = pathWithin(realpathSync.native(dir), realLocation(out));
  if (inside === null || inside.startsWith(`${STATE_FOLDER}/`)) return;
  if (inside !== '' && isGitIgnored(dir, `${inside}/.loopfold-export`)) return;
  throw new LoopfoldError({
    code: 'export-into-project',
    file: out,
    message: 'An export inside the project would be read back as more of its agents and skills.',
    nextStep: 'Export to a folder outside the project, or to one that `.gitignore` names.',
  });
}

function leftOutNotes({ dir, variant: { project } }: ExportRequest, servers: readonly McpServer[]): string[] {
  return servers.flatMap((server) =>
    pathsNamedBy(server)
      .filter((path) => filesAt(project, path).length === 0 && entryAt(join(dir, path)))
      .map(
        (path) =>
          `The server \`${server.name}\` needs \`${path}\`, which is left out because it is private, git-ignored or outside the project. Build it or copy it in.`,
      ),
  );
}

function exportBundle(request: ExportRequest): Exported {
  const { dir, variant, out } = request;
  refuseVisibleTarget(request);
  const bundle = bundleOf(request);
  const { outputs, notes } = render(dir, bundle.entries, secretsOf(variant));
  const leftOut = leftOutNotes(request, bundle.servers ?? variant.project.servers);
  return { files: writeFolder(dir, out, outputs), notes: [...notes, ...leftOut, ...bundle.notes] };
}

/** Writes a variant in one format. `files` are relative to the target or, for a single file, to its folder. */
export async function exportFiles(request: ExportRequest): Promise<Exported> {
  const { dir, format, out } = request;
  const variant = { ...request.variant, project: readProject(withoutUserFiles(request.variant.project.tree)) };
  const { files, notes } = format === 'patch' ? exportPatch(dir, variant, out) : exportBundle({ ...request, variant });
  const misfits = chainOf(variant).flatMap(({ title, problem }) =>
    problem ? [`"${title}" is not in the export. ${problem.message}`] : [],
  );
  const secrets = secretsOf(variant);
  return { files, notes: [...misfits, ...notes].map((note) => mask(note, secrets)) };
}

/** Writes one file under the same rules. The caller has masked the text. */
export function writeExportFile(dir: string, out: string, text: string): void {
  writeSingleFile(dir, out, { bytes: Buffer.from(text) });
}
