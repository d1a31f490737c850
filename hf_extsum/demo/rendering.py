"""Fills the templates, which escape every value unless it is marked `safe`."""

from typing import Any

from jinja2 import Environment, PackageLoader

from ..display.direction import direction

_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True)
_TEMPLATES.filters |= {"direction": direction, "commas": "{:,}".format}


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
