import type Anthropic from '@anthropic-ai/sdk';
import type { Agent, Skill } from '../project/types';
import { oneLine, shorten } from '../text';
import { textField } from '../project/frontmatter';

const text = { type: 'string' };
const flag = { type: 'boolean' };
const count = { type: 'integer', minimum: 0 };
const LONGEST_LISTING = 1536;

function define(
  name: string,
  description: string,
  required: string[],
  properties: Record<string, object>,
): Anthropic.Tool {
  return { name, description, input_schema: { type: 'object', properties, required } };
}

/** Claude Code's names and inputs, so that prompts written for it work unchanged. */
export const FILE_TOOLS = [
  define('Read', 'Reads a text file of the project.', ['file_path'], { file_path: text, offset: count, limit: count }),
  define('Glob', 'Lists the files that match a glob pattern.', ['pattern'], { pattern: text, path: text }),
  define('Grep', 'Searches files with a regular expression.', ['pattern'], {
    pattern: text,
    path: text,
    glob: text,
    output_mode: { enum: ['content', 'files_with_matches', 'count'] },
    '-i': flag,
  }),
  define('Write', 'Creates or replaces a file.', ['file_path', 'content'], { file_path: text, content: text }),
  define('Edit', 'Replaces exact text in a file.', ['file_path', 'old_string', 'new_string'], {
    file_path: text,
    old_string: text,
    new_string: text,
    replace_all: flag,
  }),
];

/** Offered as in production, but answered only from a task's fixtures. */
export const FIXTURE_ONLY_TOOLS = [
  define('Bash', 'Runs a shell command.', ['command'], { command: text, description: text }),
  define('WebFetch', 'Fetches a web page.', ['url'], { url: text, prompt: text }),
  define('WebSearch', 'Searches the web.', ['query'], { query: text }),
];

export function agentTool(agents: Pick<Agent, 'callName' | 'description'>[]): Anthropic.Tool {
  const listing = agents.map(({ callName, description }) => `- ${callName}: ${oneLine(description)}`).join('\n');
  return define(
    'Agent',
    `Hands a task to a subagent, which sees only your prompt and returns one reply. Subagents:\n${listing}`,
    ['subagent_type', 'prompt'],
    { subagent_type: text, prompt: text, description: text, run_in_background: flag },
  );
}

export function listingEntryOf({ callName, description, fields }: Skill): string {
  return `- ${callName}: ${shorten(oneLine(`${description} ${textField(fields.when_to_use) ?? ''}`), LONGEST_LISTING)}`;
}

export function skillTool(skills: Skill[]): Anthropic.Tool {
  const description = `Loads a skill's instructions. Load one before doing work that it covers. Skills:\n${skills.map(listingEntryOf).join('\n')}`;
  return define('Skill', description, ['skill'], { skill: text, args: text });
}
