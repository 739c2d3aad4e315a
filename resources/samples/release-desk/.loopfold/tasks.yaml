version: 1
tasks:
  - id: release-notes
    turns: Draft the changelog entry for the next release.
    checks:
      answer_contains: [slackWater, heightInFeet]
      agents: [changelog]

  - id: next-version
    turns: What should the next version number be?
    checks:
      answer_contains: [3.0.0]
      agents: [versioning]

  - id: breaking-changes
    turns: Could this release break anyone?
    checks:
      answer_contains: [heightInFeet]
      agents: [risk-reviewer]
