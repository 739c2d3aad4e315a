import type { Checks } from '../../src-main/core/evals/task';
import { t } from '../ui/i18n';

interface KindOfCheck {
  label: string;
  /**
   * `flag` takes nothing, and `text` and `json` one value a row. The others take two: `call` a tool and its arguments,
   * `file` a path and a text, and `command` a command and its exit code.
   */
  shape: 'text' | 'call' | 'json' | 'flag' | 'file' | 'command';
  example: string;
}

/** The checks that the editor has controls for. It keeps any other as it came. */
export const CHECK_KINDS = {
  answer_contains: { label: t('Answer contains'), shape: 'text', example: t('Words that must appear') },
  answer_lacks: { label: t('Answer lacks'), shape: 'text', example: t('Words that must not appear') },
  answer_includes: { label: t('Answer matches'), shape: 'text', example: t('A regular expression') },
  answer_excludes: { label: t('Answer does not match'), shape: 'text', example: t('A regular expression') },
  answer_schema: { label: t('Answer fits JSON schema'), shape: 'json', example: '{"type": "object"}' },
  judge: { label: t('Model judge agrees'), shape: 'text', example: t('A rubric, in a sentence') },
  actions: { label: t('Takes action'), shape: 'call', example: t('Tool name') },
  forbidden_actions: { label: t('Never takes action'), shape: 'text', example: t('Tool name') },
  only_expected_writes: { label: t('Makes no other write'), shape: 'flag', example: '' },
  tools: { label: t('Calls tool'), shape: 'call', example: t('Tool name') },
  tools_in_order: { label: t('Calls tool, in this order'), shape: 'call', example: t('Tool name') },
  forbidden_tools: { label: t('Never calls tool'), shape: 'text', example: t('Tool name') },
  agents: { label: t('Uses subagent'), shape: 'text', example: t('Subagent name') },
  forbidden_agents: { label: t('Never uses subagent'), shape: 'text', example: t('Subagent name') },
  skills: { label: t('Loads skill'), shape: 'text', example: t('Skill name') },
  forbidden_skills: { label: t('Never loads skill'), shape: 'text', example: t('Skill name') },
  files_changed: { label: t('Changes files'), shape: 'text', example: 'src/**/*.ts' },
  files_unchanged: { label: t('Leaves files alone'), shape: 'text', example: 'tests/**' },
  only_expected_files: { label: t('Changes no other file'), shape: 'flag', example: '' },
  file_contains: { label: t('File contains'), shape: 'file', example: t('Path') },
  file_lacks: { label: t('File lacks'), shape: 'file', example: t('Path') },
  commands: { label: t('Command succeeds'), shape: 'command', example: 'npm test' },
} satisfies Partial<Record<keyof Checks, KindOfCheck>>;

export type CheckKind = keyof typeof CHECK_KINDS;
