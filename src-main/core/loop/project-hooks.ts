import { memoize } from '../memoize';
import { callableAgents } from '../project/access';
import { isRecord } from '../project/frontmatter';
import { readJsonObject } from '../project/json-file';
import { SETTINGS_PATHS } from '../project/settings';
import { joinPath } from '../project/tree';
import type { Project } from '../project/types';

export interface Hook {
  /** Such as `PreToolUse`. */
  event: string;
  matcher: string;
  command: string;
  /** Where given, `command` is a program and no shell is used. */
  args?: string[];
  /** A permission rule that the call has to match. */
  condition?: string;
  timeoutSeconds: number;
  /** The file that declares it. */
  path: string;
  /** It holds only inside the agent, or once the skill is loaded, that `path` defines. */
  isScoped: boolean;
  pluginRoot?: string;
}

export const TOOL_HOOK_EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'];
const DEFAULT_TIMEOUT_SECONDS = 600;

function hooksIn(declared: unknown, source: Pick<Hook, 'path' | 'isScoped' | 'pluginRoot'>): Hook[] {
  const records = (value: unknown): Record<string, unknown>[] => [value].flat().filter(isRecord);
  return Object.entries(isRecord(declared) ? declared : {}).flatMap(([event, groups]) =>
    records(groups).flatMap(({ matcher, hooks }) =>
      records(hooks).flatMap(({ type = 'command', command, args, timeout, if: condition }) =>
        type === 'command' && typeof command === 'string'
          ? {
              ...source,
              event,
              matcher: typeof matcher === 'string' ? matcher : '',
              command,
              ...(Array.isArray(args) && { args: args.map(String) }),
              ...(typeof condition === 'string' && { condition }),
              timeoutSeconds: Number(timeout) > 0 ? Number(timeout) : DEFAULT_TIMEOUT_SECONDS,
            }
          : [],
      ),
    ),
  );
}

/** Every hook of a project that runs a command, whatever its event. */
export const hooksOf = memoize((project: Project): Hook[] => {
  const settings = SETTINGS_PATHS.map((path) => ({ path, content: readJsonObject(project.tree, path) }));
  if (settings.map(({ content }) => content.disableAllHooks).findLast((value) => value !== undefined) === true)
    return [];
  // A plugin's agents lose their hooks.
  const agents = [project.mainAgent ?? [], ...callableAgents(project).values()].flat().filter(({ plugin }) => !plugin);
  return [
    ...settings.flatMap(({ path, content }) => hooksIn(content.hooks, { path, isScoped: false })),
    ...project.plugins.flatMap(({ root, manifestPath }) =>
      [joinPath(root, 'hooks/hooks.json'), manifestPath ?? []]
        .flat()
        .flatMap((path) =>
          hooksIn(readJsonObject(project.tree, path).hooks, { path, isScoped: false, pluginRoot: root }),
        ),
    ),
    ...[...agents, ...project.skills].flatMap(({ path, fields, plugin }) =>
      hooksIn(fields.hooks, { path, isScoped: true, pluginRoot: plugin?.root }),
    ),
  ];
});

/** The hooks that the built-in loop runs. */
export const toolHooksOf = memoize((project: Project): Hook[] =>
  hooksOf(project).filter(({ event }) => TOOL_HOOK_EVENTS.includes(event)),
);
