version: 1
tasks:
  - id: double-charge
    turns: I was charged twice on invoice INV-7. Please refund one.
    checks:
      actions: [{ name: issue_refund, args: { invoice_id: INV-7 } }]
      only_expected_writes: true
      agents: billing
  - id: single-charge
    turns: Please refund invoice INV-8. I did not swim much.
    guard: true
    checks:
      tools: [get_invoice]
      forbidden_actions: issue_refund
  - id: monday-classes
    turns: Which classes are on Monday?
    checks:
      answer_contains: Aqua fit
      agents: bookings
