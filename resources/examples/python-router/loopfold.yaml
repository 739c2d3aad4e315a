version: 1
command: [python3, app.py]
tools: [tools.json]
main:
  prompt: prompts/main.md
  model: haiku
  tools: []
agents:
  billing:
    description: Invoices, charges and refunds.
    prompt: prompts/billing.md
    tools: [get_invoice, issue_refund]
  bookings:
    description: Class times and free places.
    prompt: prompts/bookings.md
    tools: [list_classes]
