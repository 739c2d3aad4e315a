import { isRecord, textField } from './frontmatter';
import { readJsonObject } from './json-file';
import type { FileTree } from './tree';
import type { Diagnostic, Permissions } from './types';

/** Later files win. */
export const SETTINGS_PATHS = ['.claude/settings.json', '.claude/settings.local.json'];

export interface Settings {
  agent: { name: string; path: string } | null;
  model: string | null;
  permissions: Permissions;
}

export function readSettings(tree: FileTree, diagnostics: Diagnostic[]): Settings {
  const settings: Settings = { agent: null, model: null, permissions: { allow: [], ask: [], deny: [] } };
  for (const path of SETTINGS_PATHS) {
    const { agent, model, permissions } = readJsonObject(tree, path, diagnostics);
    const name = textField(agent);
    if (name) settings.agent = { name, path };
    settings.model = textField(model) ?? settings.model;
    for (const kind of ['allow', 'ask', 'deny'] as const) {
      const rules = isRecord(permissions) ? [permissions[kind]].flat() : [];
      settings.permissions[kind].push(...rules.filter((rule) => typeof rule === 'string'));
    }
  }
  return settings;
}
