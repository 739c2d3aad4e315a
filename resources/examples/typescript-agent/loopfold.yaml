version: 1
command: [node, agent.ts]
main:
  prompt: prompts/main.md
  model: haiku
agents:
  translator:
    description: Translates a notice into French.
    prompt: prompts/translator.md
