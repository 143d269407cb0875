"""One conversation, as each assistant exports it. `turns` is a list of (role, text)."""

from datetime import UTC, datetime, timedelta, timezone

START = 1_750_000_000


def chatgpt(name, title, turns):
    mapping, parent = {"root": {"id": "root", "message": None, "parent": None}}, "root"
    for i, (role, text) in enumerate(turns):
        content = text if isinstance(text, dict) else {"content_type": "text", "parts": [text]}
        message = {
            "id": f"m{i}",
            "author": {"role": role, "name": None, "metadata": {}},
            "create_time": START + i + 0.25,
            "content": content,
            "recipient": "all",
            "metadata": {},
        }
        mapping[f"m{i}"] = {"id": f"m{i}", "message": message, "parent": parent}
        parent = f"m{i}"
    head = {"id": name, "title": title, "create_time": START + 0.5}
    return {**head, "mapping": mapping, "current_node": parent}


def claude(name, title, turns):
    def time(offset):
        zone = timezone(timedelta(hours=2))
        return datetime.fromtimestamp(START + offset + 0.5, zone).isoformat()

    messages = [
        {
            "uuid": f"m{i}",
            "sender": "human" if role == "user" else role,
            "text": "",
            "content": [{"type": "text", "text": text}],
            "created_at": time(i),
            "attachments": [],
            "files": [],
        }
        for i, (role, text) in enumerate(turns)
    ]
    return {"uuid": name, "name": title, "created_at": time(0), "chat_messages": messages}


def bare_webui(name, title, turns):
    messages = {
        f"m{i}": {
            "parentId": f"m{i - 1}" if i else None,
            "role": role,
            "content": text,
            "timestamp": START + i,
        }
        for i, (role, text) in enumerate(turns)
    }
    history = {"messages": messages, "currentId": f"m{len(turns) - 1}"}
    return {"id": name, "title": title, "history": history, "timestamp": START * 1000}


def webui(name, title, turns):
    return {"id": name, "title": title, "chat": bare_webui("", title, turns), "created_at": START}


def hermes(name, title, turns):
    messages = [{"role": r, "content": t, "timestamp": START + i} for i, (r, t) in enumerate(turns)]
    head = {"id": name, "source": "cli", "title": title, "started_at": float(START)}
    return {**head, "messages": messages}


def webui_10(name, title, turns):
    """From 0.10 on, an answer is only in `output`."""
    export = webui(name, title, turns)
    for message in export["chat"]["history"]["messages"].values():
        if message["role"] == "assistant":
            halves = message["content"][:3], message["content"][3:]
            parts = [{"type": "output_text", "text": half} for half in halves]
            message.update(content="", output=[{"type": "message", "content": parts}])
    return export


def librechat(name, title, turns):
    messages = [
        {
            "messageId": f"m{i}",
            "parentMessageId": f"m{i - 1}" if i else "00000000-0000-0000-0000-000000000000",
            "isCreatedByUser": role == "user",
            "sender": "User" if role == "user" else "GPT-4o",
            "text": text if role == "user" else "",
            "content": None if role == "user" else [{"type": "text", "text": text}],
            "createdAt": datetime.fromtimestamp(START + i, UTC).isoformat(),
        }
        for i, (role, text) in enumerate(turns)
    ]
    return {"conversationId": name, "endpoint": "openAI", "title": title, "messages": messages}


def librechat_tree(name, title, turns):
    export, below = librechat(name, title, turns), []
    for message in reversed(export.pop("messages")):
        below = [{**message, "children": below}]
    return {**export, "recursive": True, "messagesTree": below}


def plain(name, title, turns):
    return {"messages": [{"role": role, "content": text} for role, text in turns]}
