"""Fill the templates in this package. Users' text is only ever a value, never a template."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("heartline.prompts", "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def render(template: str, /, **values: Any) -> str:
    """`template` is a path under templates/ without its ending, such as "zh/persona"."""
    return _environment().get_template(f"{template}.j2").render(values).strip()
