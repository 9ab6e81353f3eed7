"""JSON Schemas as tables of fields, with a section for each mapping that a field holds."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from docs.tools import markdown

Schema = Mapping[str, Any]

_WORDS = {"integer": "whole number", "string": "text", "boolean": "`true`/`false`"}
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
_HUGE = 1e12
"""A bound beyond this only keeps a number from overflowing."""


class Sections:
    """The sections of one page. `elsewhere` has links to the schemas that other pages show."""

    def __init__(self, known: Mapping[str, Schema], elsewhere: Mapping[str, str]) -> None:
        self._known = known
        self._links = dict(elsewhere)
        self._waiting: list[tuple[str, str, str]] = []
        """The name, heading and path of each schema that a link leads to, until it is shown."""
        self._shown: dict[str, Schema] = {}
        """The fields of each section so far, by its heading."""

    def of(self, schema: Schema, heading: str, answer: str = "") -> Iterator[str]:
        """The schema's section, and then those of what it holds.

        `answer` names a schema that the service sends, which has no use for defaults.
        """
        yield from self._section(schema, "##", heading, answer, bool(answer))
        while self._waiting:
            name, heading, path = self._waiting.pop(0)
            yield from self._section(self._known[name], "###", heading, path, bool(answer))

    def fields(self, schema: Schema, path: str = "", is_answer: bool = False) -> list[list[str]]:
        """The name, form, default and meaning of each. What a user must give comes first."""
        required, fields = schema.get("required", ()), schema.get("properties", {})
        order = fields if is_answer else sorted(fields, key=lambda name: name not in required)
        return [
            [
                f"`{name}`",
                self._form(fields[name], f"{path}.{name}".lstrip(".")),
                "" if is_answer else "required" if name in required else default(fields[name]),
                fields[name]["description"],
            ]
            for name in order
        ]

    def _section(
        self, schema: Schema, level: str, heading: str, path: str, is_answer: bool
    ) -> Iterator[str]:
        yield f"{level} {heading}"
        yield schema.get("description", "")
        own = schema["properties"]
        for earlier, fields in self._shown.items():
            if all(own.get(name) == field for name, field in fields.items()):
                own = {name: own[name] for name in own if name not in fields}
                yield f"It has the fields of {markdown.link(earlier)}, and these."
        self._shown[heading] = schema["properties"]
        rows = self.fields({**schema, "properties": own}, path, is_answer)
        yield markdown.table(("Field", "Form", "Default", "Meaning"), rows)

    def _form(self, field: Schema, path: str, is_variant: bool = False) -> str:
        """What the field holds, in words."""
        if "$ref" in field:
            return self._referred(_name(field), path, is_variant)
        if options := field.get("anyOf") or field.get("oneOf"):
            real = sorted((one for one in options if one.get("type") != "null"), key=self._rank)
            forms = (self._form(one, path, place > 0) for place, one in enumerate(real))
            return markdown.either(forms)
        if values := [field["const"]] if "const" in field else field.get("enum"):
            return markdown.either(f"`{value}`" for value in values)
        kind = field.get("type", "anything")
        if kind in ("array", "object"):
            held = field.get("items") or field.get("additionalProperties")
            inner = self._form(held, path) if isinstance(held, dict) else ""
            most = field.get("maxItems") or field.get("maxProperties")
            size = f" (at most {_number(most)})" if most else ""
            outer = "list of" if kind == "array" else "mapping from names to"
            return (f"{outer} {inner}" if inner.startswith("[") else outer.split()[0]) + size
        return f"{_WORDS.get(kind, kind)} {bounds(field)}".strip()

    def _rank(self, option: Schema) -> tuple[bool, int]:
        """Puts the plainest of a field's forms first."""
        required = self._known.get(_name(option), {}).get("required", ())
        return option.get("type") == "array", len(required)

    def _referred(self, name: str, path: str, is_variant: bool) -> str:
        schema = self._known[name]
        if "properties" not in schema:
            return self._form(schema, path)
        if name not in self._links:
            # Forms of one field are told apart by what they require.
            mark = f" with `{schema['required'][0]}`" if is_variant else ""
            heading = f"`{path}`{mark}"
            self._links[name] = f"[fields{mark}](#{markdown.anchor(heading)})"
            self._waiting.append((name, heading, path))
        return self._links[name]


def bounds(field: Schema) -> str:
    given = [key for key in _BOUNDS if abs(field.get(key, _HUGE)) < _HUGE]
    return " and ".join(f"{_BOUNDS[key]} {_number(field[key])}" for key in given)


def default(field: Schema) -> str:
    value = field.get("default")
    if value in (None, ""):
        return ""
    if isinstance(value, bool | list | dict):
        return f"`{json.dumps(value)}`"
    return f"`{value}`" if isinstance(value, str) else _number(value)


def _name(field: Schema) -> str:
    return field.get("$ref", "").rpartition("/")[2]


def _number(value: float) -> str:
    return f"{value:,.12g}" if abs(value) >= 1e4 else f"{value:g}"
