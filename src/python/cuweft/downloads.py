"""Fetches a file of a known name from the package index. Many environments have no pip to do that."""

from __future__ import annotations

import hashlib
import html
import os
import re
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

from . import cache, toolkit


def read(address: str) -> bytes:
    with urlopen(address, timeout=60) as answer:
        return bytes(answer.read())


def fetch(project: str, name: str) -> Path:
    file = cache.root() / name
    if file.exists():
        return file
    page = f"{os.environ.get('PIP_INDEX_URL', 'https://pypi.org/simple').rstrip('/')}/{project}/"
    remedy = f"put that file in {file.parent} yourself"
    toolkit.say(f"downloading {name}")
    try:
        link = re.search(rf'href="((?:[^"]*/)?{re.escape(name)})#sha256=(\w+)"', read(page).decode())
        if not link:
            raise toolkit.UnsupportedError(f"the package index has no {name}: {remedy}")
        contents = read(urljoin(page, html.unescape(link[1])))
    except OSError as error:
        raise toolkit.UnsupportedError(f"cannot download {name} ({error}): {remedy}") from None
    if hashlib.sha256(contents).hexdigest() != link[2]:
        raise toolkit.UnsupportedError(f"{name} arrived damaged: try again, or {remedy}")
    partial = file.with_name(f"{name}.{os.getpid()}")
    partial.write_bytes(contents)
    return partial.rename(file)
