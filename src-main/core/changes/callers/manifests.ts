import type { JSONPath } from 'jsonc-parser';
import { readJsonObject } from '../../project/json-file';
import { localEntries, MARKETPLACE_MANIFEST } from '../../project/plugins';
import { isWithin, joinPath } from '../../project/tree';
import type { Project } from '../../project/types';
import type { Succession } from '../change';
import type { Draft } from '../editing/draft';
import { editJsonList, setJsonValue } from '../editing/json-edits';

interface Listing {
  path: string;
  at: JSONPath;
  root: string;
  entry: Record<string, unknown>;
}

export function listingsOf({ tree, plugins }: Project): Listing[] {
  const manifests = plugins.flatMap(({ manifestPath: path, root }) =>
    path ? [{ path, at: [], root, entry: readJsonObject(tree, path) }] : [],
  );
  const marketplaces = [...tree.files.keys()].filter((path) => path.endsWith(MARKETPLACE_MANIFEST));
  return [
    ...manifests,
    ...marketplaces.flatMap((path) =>
      localEntries(tree, path).map(({ index, root, entry }) => ({ path, at: ['plugins', index], root, entry })),
    ),
  ];
}

/** Takes moved agent files out of plugin manifests, and lists their successor wherever they were offered. */
export function updateManifests(
  project: Project,
  draft: Draft,
  removed: string[],
  added: { kind: Succession['to']['kind']; path: string },
): void {
  const key = added.kind === 'skill' ? 'skills' : 'agents';
  for (const { path, at, root, entry } of listingsOf(project)) {
    const placesOf = (field: string): string[] => [entry[field]].flat().filter((place) => typeof place === 'string');
    const covers = (places: string[], file: string): boolean =>
      places.some((place) => isWithin(file, joinPath(root, place)));
    if (!removed.some((file) => covers([...placesOf('agents'), 'agents'], file))) continue;

    const isGone = (place: string): boolean =>
      removed.includes(joinPath(root, place)) && joinPath(root, place) !== added.path;
    const staying = placesOf(key).filter((place) => !isGone(place));
    const isFound = covers(key in entry ? staying : [key], added.path);
    const needsListing = !isFound && isWithin(added.path, root) && (key in entry || 'agents' in entry);
    const place = `./${added.path.slice(root === '' ? 0 : root.length + 1)}`;
    draft.update(path, (text) => {
      let json = text;
      if (placesOf('agents').some(isGone)) {
        json = placesOf('agents').every(isGone)
          ? setJsonValue(json, [...at, 'agents'], undefined)
          : editJsonList(json, [...at, 'agents'], placesOf('agents'), (item) => (isGone(item) ? undefined : item));
      }
      if (!needsListing) return json;
      return Array.isArray(entry[key]) && staying.length > 0
        ? setJsonValue(json, [...at, key, -1], place)
        : setJsonValue(json, [...at, key], [...staying, place]);
    });
  }
}
