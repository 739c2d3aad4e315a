import { fileNameOf, isWithin, joinPath } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { freeName, slugOf } from '../../text';

/** A skill with one of these names would hide Claude Code's own command, or be hidden by it. */
export const BUILT_IN_COMMANDS = new Set(
  `add-dir agents batch branch btw bug chrome clear code-review color compact config context copy cost debug desktop diff
  doctor effort exit export fast feedback fork goal help hooks ide init insights keybindings login logout loop mcp memory
  model permissions plan plugin pr-comments quit recap release-notes rename reset resume review rewind run sandbox
  schedule security-review settings simplify skills stats status statusline tasks terminal-setup theme todos upgrade usage
  verify vim voice`.split(/\s+/),
);

export interface SkillPlace {
  name: string;
  callName: string;
  folder: string;
  path: string;
}

/** The API refuses skill names that hold these words. */
export function validName(text: string): string {
  return slugOf(text.replace(/claude|anthropic/gi, ' '));
}

/** A valid, free name, in the `.claude` folder or plugin that the agent came from. */
export function placeSkill(project: Project, agent: Agent): SkillPlace {
  const claudeFolder = /^(?:.*?\/)??\.claude(?=\/agents\/)/.exec(agent.path)?.[0] ?? '.claude';
  const skillsFolder = joinPath(
    agent.origin?.kind === 'manifest' ? '' : (agent.plugin?.root ?? claudeFolder),
    'skills',
  );
  const callNameOf = (name: string): string => (agent.plugin ? `${agent.plugin.name}:${name}` : name);
  const callNames = new Set(project.skills.map((skill) => skill.callName.toLowerCase()));
  const neighbours = [...project.tree.files.keys()]
    .filter((path) => isWithin(path, skillsFolder))
    .map((path) => path.toLowerCase());
  const isTaken = (name: string): boolean =>
    BUILT_IN_COMMANDS.has(name) ||
    callNames.has(callNameOf(name).toLowerCase()) ||
    neighbours.some((path) => isWithin(path, `${skillsFolder}/${name}`.toLowerCase()));

  const wanted = validName(agent.name) || validName(fileNameOf(agent.path).replace(/\.\w+$/, '')) || 'folded';
  const name = isTaken(wanted) ? freeName(`${slugOf(wanted, 50)}-skill`, isTaken) : wanted;
  const folder = `${skillsFolder}/${name}`;
  return { name, callName: callNameOf(name), folder, path: `${folder}/SKILL.md` };
}
