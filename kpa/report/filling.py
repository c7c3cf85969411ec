"""Filling the templates, and putting a page's script files into the page itself."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from kpa.estimates import significance
from kpa.estimates.shares import percent
from kpa.frame.records import is_extracted
from kpa.report.remarks import basis_in_words, change_in_words, estimate_in_words, tags_of

if TYPE_CHECKING:
    from jinja2 import Environment

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)


def fill(template: str, **values: Any) -> str:
    return environment().get_template(template).render(values)


def bundle(name: str) -> str:
    """A module of `scripts/` after all that it imports, as one module. They must not share a top-level name."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (files("kpa.report") / "scripts" / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            add(imported)
        sources[name] = _IMPORT.sub("", source)

    add(name)
    return "\n".join(sources.values())


@cache
def environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    jinja = Environment(
        loader=PackageLoader("kpa.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    jinja.filters.update(percent=percent, number="{:,}".format, in_words=change_in_words, tags=tags_of)
    jinja.tests.update(extracted=is_extracted)
    jinja.globals.update(
        bundle=bundle,
        estimate_in_words=estimate_in_words,
        basis_in_words=basis_in_words,
        confidence=f"{significance.CONFIDENCE:.0%}",
        false_discovery_rate=f"{significance.FALSE_DISCOVERY_RATE:.0%}",
    )
    return jinja
