"""A hand-written router: one model call picks a department, and that department answers.

Prompts, skills and tool definitions come from Loopfold's start line, so a folded department leaves the router and
becomes a skill of the main loop with no change here.
"""

import json
import os
import sys
import urllib.request

from pool import TOOLS


def call_model(**request):
    """Plain HTTP keeps the example free of dependencies. `anthropic.Anthropic()` reads the same two variables."""
    headers = {
        "x-api-key": os.environ["ANTHROPIC_API_KEY"],
        "anthropic-version": "2023-06-01",
        "content-type": "application/json",
    }
    body = json.dumps({"max_tokens": 1024, **request}).encode()
    url = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages"
    with urllib.request.urlopen(urllib.request.Request(url, body, headers)) as response:
        return json.load(response)["content"]


def text_of(content):
    return "".join(block["text"] for block in content if block["type"] == "text")


def listing(entries):
    return "\n".join(f"- {entry['name']}: {entry['description']}" for entry in entries)


def route(project, text):
    """The department for a message, or the main loop when none fits."""
    if not project["agents"]:
        return project["main"]
    system = f"Answer with the name of the department for this message, or with none.\n{listing(project['agents'])}"
    choice = text_of(call_model(model=project["main"]["model"], system=system, messages=[{"role": "user", "content": text}]))
    return next((agent for agent in project["agents"] if agent["name"] in choice.lower()), project["main"])


def run_tool(project, call):
    result = {"type": "tool_result", "tool_use_id": call["id"]}
    try:
        if call["name"] == "Skill":
            texts = {skill["name"]: skill["text"] for skill in project["skills"]}
            return {**result, "content": texts[call["input"]["skill"]]}
        return {**result, "content": json.dumps(TOOLS[call["name"]](**call["input"]))}
    except (LookupError, TypeError, AttributeError) as error:
        return {**result, "content": f"Not found, or bad input: {error}", "is_error": True}


def answer(project, agent, history):
    tools = [tool for tool in project["tools"] if tool["name"] in agent["tools"]]
    if agent is project["main"] and project["skills"]:
        schema = {"type": "object", "properties": {"skill": {"type": "string"}}, "required": ["skill"]}
        description = f"Loads instructions. Load one before doing work that it covers.\n{listing(project['skills'])}"
        tools.append({"name": "Skill", "description": description, "input_schema": schema})
    messages = list(history)
    while True:
        content = call_model(model=agent["model"], system=agent["prompt"], tools=tools, messages=messages)
        calls = [block for block in content if block["type"] == "tool_use"]
        if not calls:
            return text_of(content)
        messages.append({"role": "assistant", "content": content})
        messages.append({"role": "user", "content": [run_tool(project, call) for call in calls]})


def main():
    project = json.loads(sys.stdin.readline())
    history = []
    for line in sys.stdin:
        text = json.loads(line)["text"]
        history.append({"role": "user", "content": text})
        reply = answer(project, route(project, text), history)
        history.append({"role": "assistant", "content": reply or "(no answer)"})
        print(json.dumps({"type": "reply", "text": reply}), flush=True)


if __name__ == "__main__":
    main()
