"""report.html, from the templates in assets/."""

import base64
import json
import re
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from morphgrid.report import ASSETS
from morphgrid.report.latex import latex
from morphgrid.report.tables import markdown, typeset

DRAFT = "page.part"
"""The file of the page before `finished_page` has added the name and the provenance."""


def draft_page(**content: Any) -> str:
    """Render the page, with placeholders where `finished_page` puts the name and the provenance."""
    return _render("page.html", content | {"figure_numbers": count(1), "table_numbers": count(1)})


def finished_page(draft: str, name: str, provenance: Mapping[str, Any]) -> str:
    """Add the name and the provenance. A user's text cannot pass for a placeholder: its < is escaped."""
    recipe = json.dumps(provenance["recipe"], ensure_ascii=False, indent=2)
    section = _render("provenance.html", {**provenance, "recipe": recipe})
    return draft.replace("<!--name-->", escape(name)).replace("<!--provenance-->", section)


def with_notice(page: str, notice: str) -> str:
    """Return a finished page with this notice at its top, in place of any earlier notice.

    The notice brings its own style, since the page may come from an earlier release.
    """
    style = "margin: 1.5rem 0 0; padding: 0.75rem 1rem; border: 2px solid #b44b00; overflow-wrap: anywhere"
    paragraph = f'<p id="notice" role="alert" style="{style}">{escape(notice)}</p>'
    return re.sub(r'<main>(<p id="notice"[^<]*</p>)?', lambda _: f"<main>{paragraph}", page, count=1)


def _render(template: str, content: Mapping[str, Any]) -> str:
    environment = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"typeset": typeset, "data_url": _data_url, "latex": latex, "markdown": markdown}
    environment.filters["breakable"] = _breakable
    environment.globals["asset"] = lambda name: Markup((ASSETS / name).read_text(encoding="utf-8"))
    return environment.get_template(template).render(content)


def _breakable(text: str) -> Markup:
    """Escape a text, and let a cell's name in it wrap between its parts, as in tri2.<wbr>word.<wbr>kn3."""
    return Markup("<wbr>").join(re.split(r"(?<=\w[.+])(?=[^\W\d])", text))


def _data_url(content: bytes | Iterable[str], kind: str) -> str:
    if not isinstance(content, bytes):
        content = "".join(f"{line}\n" for line in content).encode()
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
