import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { chainOf, type Variant } from '../../core/changes/plan';
import type { Bundle } from '../../core/export/bundle';
import { filesAt, pathsNamedBy } from '../../core/export/local-files';
import { mask, secretsOf } from '../../core/export/masking';
import { projectBundle } from '../../core/export/project-export';
import { skillsBundle } from '../../core/export/skills-export';
import { LoopfoldError } from '../../core/problem';
import type { McpServer } from '../../core/project/types';
import { entryAt, pathWithin, realLocation } from '../apply/paths';
import { isGitIgnored } from '../workspace/git-ignore';
import { STATE_FOLDER } from '../workspace/state-folder';
import { render } from './render';
import { writeFolder, writeSingleFile } from './write-target';

export interface ExportRequest {
  dir: string;
  variant: Variant;
  format: 'project' | 'skills' | 'plugin' | 'api' | 'patch';
  out: string;
  /** By server id. A server that was not started is absent. */
  listedTools: Record<string, { name: string; description: string; inputSchema: object }[]>;
}

function bundleOf({ variant, format }: ExportRequest): Bundle & { servers?: McpServer[] } {
  return format === 'skills' ? skillsBundle(variant) : projectBundle(variant.project);
}

/** Definitions exported into the project would be read back as a second set of its agents and skills. */
function refuseVisibleTarget({ dir, out }: ExportRequest): void {
  const inside = pathWithin(realpathSync(dir), realLocation(out));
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

/** Writes a variant in one format. `files` are relative to the target. */
export async function exportFiles(request: ExportRequest): Promise<{ files: string[]; notes: string[] }> {
  const { dir, variant, out } = request;
  refuseVisibleTarget(request);
  const secrets = secretsOf(variant);
  const bundle = bundleOf(request);
  const { outputs, notes } = render(dir, bundle.entries, secrets);
  const misfits = chainOf(variant).flatMap(({ title, problem }) =>
    problem ? [`"${title}" is not in the export. ${problem.message}`] : [],
  );
  const leftOut = leftOutNotes(request, bundle.servers ?? variant.project.servers);
  return {
    files: writeFolder(dir, out, outputs),
    notes: [...misfits, ...notes, ...leftOut, ...bundle.notes].map((note) => mask(note, secrets)),
  };
}

/** Writes one file under the same rules. The caller has masked the text. */
export function writeExportFile(dir: string, out: string, text: string): void {
  writeSingleFile(dir, out, { bytes: Buffer.from(text) });
}
