#!/usr/bin/env python3
"""Writes options.md from the command's help, which is made from the option schema."""

import re
import subprocess
from pathlib import Path

DOCS = Path(__file__).resolve().parent
OPENING = """# Options

These are all the commands and their options, as `tessom COMMAND --help` prints them. In
[Python](python.md), a parameter has the option's name with underscores, such as `column_weights`.
Only two names differ: `--seed` is `random_state`, and `--threads` is `n_jobs`.
`compare` takes the options of `train`, most of them as lists such as `--size 6x6,9x9`.
"""


def _sections(program: Path, *command: str) -> dict[str, list[tuple[str, str]]]:
    """For each title in a help text, its names and their descriptions."""
    text = subprocess.check_output([program, *command, "--help"], encoding="utf-8")
    sections = {}
    for title, body in re.findall(r"^(\S.*):\n((?:  .*\n)+)", text, re.MULTILINE):
        lines = re.sub(r"\n {20,}", "  ", body).splitlines()
        entries = [line.strip().partition("  ") for line in lines]
        sections[title] = [(name, " ".join(rest.split())) for name, _, rest in entries]
    sections.pop("Example", None)
    return sections


def _table(entries: list[tuple[str, str]]) -> str:
    lines = ["| Option | Meaning | Default |", "|---|---|---|"]
    for name, description in entries:
        text = re.sub(r"--[a-z-]+", r"`\g<0>`", description).replace("$TMPDIR", "`$TMPDIR`")
        meaning, _, default = text.partition(". Default: ")
        shown = name.replace(" REQUIRED", "").replace(",--", ", --")
        if "--help" not in name:
            lines.append(
                f"| `{shown}` | {meaning} | {'Required' * ('REQUIRED' in name)}{default} |"
            )
    return "\n".join(lines) + "\n"


def reference(program: Path) -> str:
    parts = [OPENING]
    seen: dict[str, str] = {}
    for command, summary in _sections(program)["Commands"]:
        sections = _sections(program, command)
        own = sections.pop("Positionals", []) + sections.pop("Options")
        parts += [f"## {command}\n", f"{summary}.\n", _table(own)]
        for title, entries in sections.items():
            first = seen.setdefault(repr([(n.split()[0], text) for n, text in entries]), command)
            if first == command:
                parts += [f"### {title}\n", _table(entries)]
            else:
                parts.append(
                    f"**{title.split(' (')[0]}.** The same as for [`{first}`](#{first}).\n"
                )
    return "\n".join(parts)


if __name__ == "__main__":
    text = reference(DOCS.parent / "build/release/tessom")
    (DOCS / "options.md").write_text(text, encoding="utf-8")
