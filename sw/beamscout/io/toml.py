"""Read a TOML file into typed settings, with one-line errors."""

import difflib
import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from beamscout.errors import InputError

MAX_BYTES = 1_000_000

Settings = TypeVar("Settings")


def read_toml(path: Path, schema: type[Settings]) -> Settings:
    """Return the file as ``schema``, a ``msgspec.Struct`` that forbids unknown fields."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: over {MAX_BYTES:,} bytes; is it the right file?")
        table = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: not TOML: {error}; mend that line") from error
    return convert(table, schema, str(path))


def convert(table: Any, schema: type[Settings], source: str) -> Settings:
    """Return nested dicts and lists as ``schema``. ``source`` names them in an error."""
    try:
        return msgspec.convert(table, schema)
    except msgspec.ValidationError as error:
        raise InputError(f"{source}: {_explain(str(error), schema)}") from error


def _explain(message: str, schema: type) -> str:
    """Put the key first, and offer the keys that an unknown one may have meant."""
    problem, _, where = message.partition(" - at `$.")
    where = where.rstrip("`")
    unknown = re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL)
    node = _node_at(schema, where)
    if unknown:
        keys = [field.encode_name for field in node.fields]
        close = difflib.get_close_matches(unknown[1], keys, n=1)
        cure = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(keys)}"
        return f"{where}{'.' if where else ''}{unknown[1]}: unknown key; {cure}"
    if isinstance(node, msgspec.inspect.LiteralType):
        problem = f"use one of {', '.join(map(repr, node.values))}"
    elif problem == "Expected `array`, got `object`":
        problem = f"this table can repeat; write it as [[{where}]]"
    return f"{where}: {problem}" if where else problem


def _node_at(schema: type, where: str) -> Any:
    """Return msgspec's description of the type at a path such as ``user[0].model``."""
    node: Any = msgspec.inspect.type_info(schema)
    for step in re.findall(r"\[\d+\]|\w+", where):
        if step.startswith("["):
            node = getattr(node, "item_type", None)
        else:
            node = {f.encode_name: f.type for f in getattr(node, "fields", ())}.get(step)
    return node
