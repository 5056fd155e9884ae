"""A hook of MkDocs. The manual links to files of the repository, which the site lacks, so there they become names."""

import logging
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def name_file(link: re.Match[str]) -> str:
    text, path = link.groups()
    if not (ROOT / path).exists():
        logging.getLogger("mkdocs").warning("the manual links to %s, which does not exist", path)
    return f"`{path}`" if text in path else f"{text} (`{path}`)"


def on_page_markdown(markdown: str, **_context: object) -> str:
    return re.sub(r"\[([^][]+)\]\(\.\./([^)#]+)\)", name_file, markdown)
