version: 1
tasks:
  - id: platform-change
    turns: The 14:05 now leaves from platform 3.
    checks:
      answer_contains: ['14:05', voie 3]
      agents: translator
