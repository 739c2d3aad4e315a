import { unique } from '../collections';
import { isRecord, textField } from './frontmatter';
import { readJsonObject } from './json-file';
import { fileNameOf, type FileTree, folderOf, joinPath } from './tree';
import type { Diagnostic, Plugin } from './types';

export const PLUGIN_MANIFEST = '.claude-plugin/plugin.json';
export const MARKETPLACE_MANIFEST = '.claude-plugin/marketplace.json';

function pathsIn(root: string, value: unknown): string[] {
  return [value].flat().flatMap((item) => (typeof item === 'string' ? [joinPath(root, item)] : []));
}

function describePlugin(root: string, manifestPath: string | null, manifest: Record<string, unknown>): Plugin {
  const places = (key: string, standard: string): string[] =>
    unique([joinPath(root, standard), ...pathsIn(root, manifest[key])]);
  const inlineServers = manifestPath && isRecord(manifest.mcpServers) ? [manifestPath] : [];
  return {
    name: textField(manifest.name) ?? (fileNameOf(root) || 'plugin'),
    root,
    manifestPath,
    agentPaths: places('agents', 'agents'),
    skillPaths: places('skills', 'skills'),
    commandPaths: places('commands', 'commands'),
    serverPaths: [...places('mcpServers', '.mcp.json'), ...inlineServers],
  };
}

/** A marketplace's entries whose source is a folder of this project, with that folder. */
export function localEntries(
  tree: FileTree,
  marketplacePath: string,
  diagnostics?: Diagnostic[],
): { root: string; index: number; entry: Record<string, unknown> }[] {
  const { plugins, metadata } = readJsonObject(tree, marketplacePath, diagnostics);
  const pluginRoot = (isRecord(metadata) && textField(metadata.pluginRoot)) || '';
  return (Array.isArray(plugins) ? plugins : []).flatMap((entry: unknown, index) => {
    if (!isRecord(entry) || typeof entry.source !== 'string') return [];
    const base = entry.source.startsWith('.') ? '' : pluginRoot;
    return [{ root: joinPath(folderOf(folderOf(marketplacePath)), base, entry.source), index, entry }];
  });
}

export function readPlugins(tree: FileTree, paths: string[], diagnostics: Diagnostic[]): Plugin[] {
  const named = (manifest: string): string[] => paths.filter((path) => `/${path}`.endsWith(`/${manifest}`));
  const entries = named(MARKETPLACE_MANIFEST).flatMap((path) => localEntries(tree, path, diagnostics));
  const withManifest = named(PLUGIN_MANIFEST).map((path) => {
    const root = folderOf(folderOf(path));
    const listed = entries.find((candidate) => candidate.root === root)?.entry;
    return describePlugin(root, path, { ...listed, ...readJsonObject(tree, path, diagnostics) });
  });
  const listedOnly = entries
    .filter(({ root }) => !tree.files.has(joinPath(root, PLUGIN_MANIFEST)))
    .map(({ root, entry }) => describePlugin(root, null, entry));
  return [...withManifest, ...listedOnly];
}
