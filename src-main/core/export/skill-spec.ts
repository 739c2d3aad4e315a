import { isRecord, parseFrontmatter } from '../project/frontmatter';
import { listNames } from '../text';

const SPEC_KEYS = ['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'];

/** Why an upload would reject this `SKILL.md` in a folder of this name. */
export function specFaults(folder: string, text: string): string[] {
  const frontmatter = parseFrontmatter(text);
  if (!frontmatter) return ['it has no frontmatter'];
  const { name, description, compatibility = '', metadata = {} } = frontmatter.fields;
  const otherKeys = Object.keys(frontmatter.fields).filter((key) => !SPEC_KEYS.includes(key));
  const isText = (value: unknown, shape: RegExp): boolean => typeof value === 'string' && shape.test(value);
  const rules: [holds: boolean, fault: string][] = [
    [!frontmatter.error, 'its frontmatter is not valid YAML'],
    [isText(name, /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/), 'its name is not 1 to 64 of a-z, 0-9 and single hyphens'],
    [name === folder, 'its name differs from its folder'],
    [!isText(name, /claude|anthropic/), 'its name holds "claude" or "anthropic"'],
    [isText(description, /^.{1,1024}$/su), 'its description is not 1 to 1,024 characters'],
    [!isText(description, /[<>]/), 'its description holds < or >'],
    [isText(compatibility, /^.{0,500}$/su), 'its `compatibility` is not text of at most 500 characters'],
    [
      isRecord(metadata) && Object.values(metadata).every((value) => typeof value === 'string'),
      'its `metadata` is not a map of strings',
    ],
    [otherKeys.length === 0, `only Claude Code knows ${listNames(otherKeys)}`],
  ];
  return rules.flatMap(([holds, fault]) => (holds ? [] : [fault]));
}
