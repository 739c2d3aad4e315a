"""The tools. Their data lives in memory, so this program is a test set-up."""

INVOICES = {"INV-7": [45, 45], "INV-8": [45]}
CLASSES = {"monday": [{"name": "Aqua fit", "time": "18:00", "free": 4}]}


def get_invoice(invoice_id):
    return {"id": invoice_id, "charges": INVOICES[invoice_id]}


def issue_refund(invoice_id):
    return {"refunded": INVOICES[invoice_id].pop()}


def list_classes(day):
    return CLASSES.get(day.lower(), [])


TOOLS = {tool.__name__: tool for tool in (get_invoice, issue_refund, list_classes)}
