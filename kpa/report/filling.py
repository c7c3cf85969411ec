"""Filling the templates, and putting a page's script files into the page itself."""

import re
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from kpa.estimates import significance
from kpa.estimates.shares import percent
from kpa.frame.records import is_extracted
from kpa.report.remarks import basis_in_words, change_in_words, estimate_in_words, tags_of

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)


def fill(template: str, **values: Any) -> str:
    return JINJA.get_template(template).render(values)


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


JINJA = Environment(
    loader=PackageLoader("kpa.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
JINJA.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
JINJA.filters.update(percent=percent, number="{:,}".format, in_words=change_in_words, tags=tags_of)
JINJA.tests.update(extracted=is_extracted)
JINJA.globals.update(
    bundle=bundle,
    estimate_in_words=estimate_in_words,
    basis_in_words=basis_in_words,
    confidence=f"{significance.CONFIDENCE:.0%}",
    false_discovery_rate=f"{significance.FALSE_DISCOVERY_RATE:.0%}",
)
