import { MANIFEST_PATH, readManifest } from '../../project/manifest';
import type { Agent, Project } from '../../project/types';
import type { Draft } from './draft';
import { setYamlValue } from './yaml-edits';

export function setInManifest(draft: Draft, path: string[], value: unknown): void {
  draft.update(MANIFEST_PATH, (text) => setYamlValue(text, path, value));
}

export function removeFromManifest(project: Project, draft: Draft, agent: Agent): void {
  if (readManifest(project.tree)?.agents?.[agent.callName]) setInManifest(draft, ['agents', agent.callName], undefined);
}
