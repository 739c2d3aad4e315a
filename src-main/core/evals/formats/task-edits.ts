import { type Document, isMap, isScalar, isSeq, parseDocument, visit, type YAMLSeq } from 'yaml';
import { chainOf, type Variant } from '../../changes/plan';
import { successorOf } from '../../changes/lineage';
import { lineEndingOf, withLineEnding, withoutBom } from '../../text';
import { isMergedAway } from '../routes';
import type { Task } from '../task';
import { normalKey, withoutLoneCr } from './reading';
import { TASKS_VERSION } from './task-file';
import { keepWrittenText } from './yaml-scalars';

/** Edits go through the YAML document, so that comments and key order stay. */
function editList(text: string | null, edit: (list: YAMLSeq, document: Document) => boolean | void): string {
  const source = withoutLoneCr(withoutBom(text ?? ''));
  const document: Document = parseDocument(source.trim() === '' ? `version: ${TASKS_VERSION}\n` : source);
  keepWrittenText(document);
  const existing = isSeq(document.contents) ? document.contents : document.get('tasks');
  const list = isSeq(existing) ? existing : document.createNode([]);
  if (list !== existing) document.set('tasks', list);
  if (edit(list, document) === false) return text ?? '';
  list.flow = false;
  return withLineEnding(document.toString({ lineWidth: 0, flowCollectionPadding: false }), lineEndingOf(source));
}

function withoutEmpty(fields: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).filter(
      ([, value]) => value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0),
    ),
  );
}

function indexOf(list: YAMLSeq, id: string | undefined): number {
  return list.items.findIndex((item) => isMap(item) && String(item.get('id')) === id);
}

export function withTasks(text: string | null, tasks: readonly Task[], replacing?: string): string {
  return editList(text, (list, document) => {
    const nodes = tasks.map((task) =>
      document.createNode(withoutEmpty({ ...task, checks: withoutEmpty(task.checks) })),
    );
    const index = indexOf(list, replacing);
    const old = list.items[index];
    for (const node of nodes) node.spaceBefore = list.items.length > 0 && index !== 0;
    if (isMap(old) && nodes[0]) nodes[0].commentBefore = old.commentBefore;
    list.items.splice(index === -1 ? list.items.length : index, index === -1 ? 0 : 1, ...nodes);
  });
}

export function withoutTask(text: string | null, id: string): string {
  return editList(text, (list) => {
    list.items = list.items.filter((_, index) => index !== indexOf(list, id));
  });
}

/** Route checks name what their agents have become, since the plan that knew it is emptied by Apply. */
export function withRoutesFollowed(text: string, variant: Variant): string {
  const moved = new Set(chainOf(variant).flatMap(({ result }) => result?.successions.map(({ from }) => from) ?? []));
  return editList(text, (_, document) => {
    let isChanged = false;
    visit(document, {
      Map(_key, checks) {
        const namesAt = (key: unknown): string[] => {
          const value: unknown = checks.get(key);
          return [isSeq(value) ? (value.toJSON() as unknown[]) : (value ?? [])].flat().map(String);
        };
        for (const { key } of checks.items.slice()) {
          const [, prefix] = (isScalar(key) && /^(forbidden_|)agents$/.exec(normalKey(String(key.value)))) || [];
          if (prefix === undefined || !namesAt(key).some((name) => moved.has(name))) continue;
          const roles = namesAt(key)
            .filter((name) => prefix === '' || !isMergedAway(variant, name))
            .map((name) => successorOf(variant, name));
          const put = (at: unknown, names: string[]): void => {
            if (names.length === 0) checks.delete(at);
            else checks.set(at, document.createNode([...new Set(names)], { flow: true }));
          };
          put(
            key,
            roles.filter(({ kind }) => kind === 'agent').map(({ name }) => name),
          );
          put(`${prefix}skills`, [
            ...namesAt(`${prefix}skills`),
            ...roles.filter(({ kind }) => kind === 'skill').map(({ name }) => name),
          ]);
          isChanged = true;
        }
      },
    });
    return isChanged;
  });
}
