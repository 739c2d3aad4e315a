import type Anthropic from '@anthropic-ai/sdk';
import type { Agent, Skill } from '../project/types';
import { oneLine, shorten } from '../text';
import { textField } from '../project/frontmatter';

const text = { type: 'string' };
const flag = { type: 'boolean' };
const count = { type: 'integer', minimum: 0 };
const LONGEST_LISTING = 1536;
/** In characters: Claude Code gives the listing 1% of a window of a million tokens. */
const LISTING_BUDGET = 40_000;

export function define(
  name: string,
  description: string,
  required: string[],
  properties: Record<string, object>,
): Anthropic.Tool {
  return { name, description, input_schema: { type: 'object', properties, required } };
}

/** Claude Code's names and inputs, so that prompts written for it work unchanged. */
export const FILE_TOOLS = [
  define('Read', 'Reads a text file. Paths are relative to the project’s root.', ['file_path'], {
    file_path: text,
    offset: count,
    limit: count,
  }),
  define('Glob', 'Lists the files that match a glob pattern.', ['pattern'], { pattern: text, path: text }),
  define('Grep', 'Searches files with a regular expression.', ['pattern'], {
    pattern: text,
    path: text,
    glob: text,
    output_mode: { enum: ['content', 'files_with_matches', 'count'] },
    '-i': flag,
    '-A': count,
    '-B': count,
    '-C': count,
    head_limit: count,
  }),
  define('Write', 'Creates or replaces a file.', ['file_path', 'content'], { file_path: text, content: text }),
  define('Edit', 'Replaces exact text in a file.', ['file_path', 'old_string', 'new_string'], {
    file_path: text,
    old_string: text,
    new_string: text,
    replace_all: flag,
  }),
  define(
    'Bash',
    'Runs a shell command in the project’s root, without network. `timeout` is in milliseconds.',
    ['command'],
    { command: text, description: text, timeout: count },
  ),
];

/** Offered as in production, but answered only from a task's fixtures. */
export const FIXTURE_ONLY_TOOLS = [
  define('WebFetch', 'Fetches a web page.', ['url'], { url: text, prompt: text }),
  define('WebSearch', 'Searches the web.', ['query'], { query: text }),
];

function listOf(required: string[], properties: Record<string, object>): object {
  return { type: 'array', items: { type: 'object', properties, required } };
}

export const PLAN_TOOL = define(
  'TodoWrite',
  'Writes your plan, replacing the last one. For work of several steps, call it in your first turn along with your first tool calls, and again when a result changes the plan.',
  ['todos'],
  {
    todos: listOf(['content', 'status'], {
      content: text,
      status: { enum: ['pending', 'in_progress', 'completed'] },
      activeForm: text,
    }),
  },
);

export const QUESTION_TOOL = define(
  'AskUserQuestion',
  'Asks the user what only they can tell you, and returns their answer.',
  ['questions'],
  {
    questions: {
      ...listOf(['question'], {
        question: text,
        header: text,
        options: listOf(['label'], { label: text, description: text }),
        multiSelect: flag,
      }),
      minItems: 1,
    },
  },
);

export const NOTES_TOOL = define(
  'Notes',
  'Keeps notes that outlast a shortened conversation, shared with subagents. With `name` and `text` it writes a note, with `name` alone it reads one, and with neither it reads all.',
  [],
  { name: text, text },
);

export const LOOKUP_TOOL = define(
  'Lookup',
  'Searches the knowledge base by keywords, in the language of its documents, and returns the best passages with their sources.',
  ['query'],
  { query: text },
);

export const HAND_BACK_TOOL = define(
  'HandBack',
  'Returns the conversation to the main agent, when the user wants something that is not your job.',
  ['reason'],
  { reason: text },
);

export function agentTool(
  agents: Pick<Agent, 'callName' | 'description' | 'handoff'>[],
  mayHandOff: boolean,
): Anthropic.Tool {
  const entryOf = ({ callName, description, handoff }: (typeof agents)[number]): string =>
    `- ${callName}: ${oneLine(description)}${handoff && mayHandOff ? ' (Takes over the conversation, and answers the user itself.)' : ''}`;
  const listing = agents.map(entryOf).join('\n');
  const hasDefault = agents.some(({ callName }) => callName === 'general-purpose');
  return define(
    'Agent',
    `Hands a task to a subagent, which sees only your prompt and returns one reply. Subagents:\n${listing}`,
    hasDefault ? ['prompt'] : ['subagent_type', 'prompt'],
    { subagent_type: text, prompt: text, description: text, run_in_background: flag },
  );
}

export function listingEntryOf({ callName, description, fields }: Skill): string {
  return `- ${callName}: ${shorten(oneLine(`${description} ${textField(fields.when_to_use) ?? ''}`), LONGEST_LISTING)}`;
}

/** Once the budget is spent, a skill is listed by its name alone. */
function listingOf(skills: Skill[]): string {
  let room = LISTING_BUDGET;
  return skills
    .map((skill) => {
      const entry = listingEntryOf(skill);
      room -= entry.length;
      return room >= 0 ? entry : `- ${skill.callName}`;
    })
    .join('\n');
}

export function skillTool(skills: Skill[]): Anthropic.Tool {
  const description = `Loads a skill's instructions. Load one before doing work that it covers. Skills:\n${listingOf(skills)}`;
  return define('Skill', description, ['skill'], { skill: text, args: text });
}
