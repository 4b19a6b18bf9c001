"""What each client sends to its hook after a shell command, in the shapes that we have seen."""

import json


def claude(command, output="", status=0, *, cwd="/project", duration_ms=120, **response):
    payload = {
        "session_id": "s1",
        "cwd": str(cwd),
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_use_id": "toolu_1",
        "duration_ms": duration_ms,
    }
    if status:
        error = f"Exit code {status}\n{output}".rstrip("\n")
        return payload | {"hook_event_name": "PostToolUseFailure", "error": error}
    response = {"stdout": output, "stderr": "", "interrupted": False, **response}
    return payload | {"hook_event_name": "PostToolUse", "tool_response": response}


def codex(command, output="", status=0, *, cwd="/project", transcript=None, printed=None):
    """Given a `transcript` path, it adds the command's item there, with all that was `printed`."""
    call = f"exec-{transcript.stat().st_size if transcript and transcript.exists() else 0}-call"
    if transcript:
        item = {
            "type": "CommandExecution",
            "id": call,
            "status": "failed" if status else "completed",
            "aggregated_output": printed or output,
            "exit_code": status,
            "duration": {"secs": 0, "nanos": 250_000_000},
        }
        with transcript.open("a", encoding="utf-8") as lines:
            line = {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}
            lines.write(json.dumps(line) + "\n")
    return {
        "session_id": "s1",
        "transcript_path": transcript and str(transcript),
        "cwd": str(cwd),
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_response": output,
        "tool_use_id": call,
    }


def gemini(command, output="", status=0, *, cwd="/project", instead=None):
    """`instead` is the whole text, for a command that did not run to its end."""
    lines = [f"Output: {output or '(empty)'}", "Process Group PGID: 4242"]
    if status:
        lines.insert(1, f"Exit Code: {status}")
    content = instead or "\n".join(lines)
    return {
        "session_id": "s1",
        "cwd": str(cwd),
        "hook_event_name": "AfterTool",
        "tool_name": "run_shell_command",
        "tool_input": {"command": command},
        "tool_response": {"llmContent": f"<untrusted_context>\n{content}\n</untrusted_context>"},
    }
