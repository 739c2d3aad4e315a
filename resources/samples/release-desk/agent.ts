import { query } from '@anthropic-ai/claude-agent-sdk';

const CHANGELOG_PROMPT = `You write the changelog entry for a release.

1. Read changes/unreleased.md.
2. Group its lines under Added, Changed, Fixed and Removed. Leave out a heading that has none.
3. Start each line with a verb, and say what a user will notice.
4. Never name a change that is not in the file.`;

const freezeDays = process.env.FREEZE_DAYS ?? 'Friday';

const conversation = query({
  prompt: process.argv.slice(2).join(' '),
  options: {
    cwd: import.meta.dirname,
    model: 'sonnet',
    systemPrompt: `You prepare releases of Tidewatch, a library of tide tables.

- Release notes: ask the changelog agent.
- The next version number: ask the versioning agent.
- Whether a release is safe: ask the risk-reviewer agent.
- When to release: ask the scheduler agent.

Answer in a few lines, and change no file.`,
    tools: ['Agent', 'Read', 'Grep'],
    allowedTools: ['Agent', 'Read', 'Grep'],
    settingSources: [],
    agents: {
      changelog: {
        description: 'Writes the changelog entry for the unreleased changes.',
        prompt: CHANGELOG_PROMPT,
        tools: ['Read'],
      },
      versioning: {
        description: 'Chooses the next version number.',
        prompt: `You choose the next version.

Read changes/unreleased.md, and the last version in CHANGELOG.md.
A removal raises the major number, an addition the minor, and anything else the patch.
Give the number and the line that decides it.`,
        tools: ['Read'],
        model: 'haiku',
      },
      'risk-reviewer': {
        description: 'Reviews the unreleased changes for anything that could break a user.',
        prompt: 'Read changes/unreleased.md. List each change that could break a caller, and what they must do.',
        tools: ['Read', 'Grep'],
      },
      scheduler: {
        description: 'Says on which day a release may go out.',
        prompt: `Propose the next working day for the release. Nothing goes out on: ${freezeDays}.`,
        tools: [],
      },
    },
  },
});

for await (const message of conversation) {
  if (message.type === 'result') console.log(message.subtype === 'success' ? message.result : message.subtype);
}
