"""Writes a position as TOML, in the short forms that a person would type."""

import json
import re
from typing import Any

_SIMPLE = re.compile(r"[^\s:,/]+")


def to_toml(data: dict[str, Any]) -> str:
    """`data` is what `Position.to_dict` returns."""
    shorten = {"trains": _train, "tiles": _lay, "tokens": _token, "markers": _marker}
    lines = []
    for key, value in data.items():
        items = [shorten[key](item) for item in value] if key in shorten else value
        if key in ("tiles", "tokens", "markers") and items:
            lines += [f"{key} = [", *(f"    {_value(item)}," for item in items), "]"]
        else:
            lines.append(f"{key} = {_value(items)}")
    return "\n".join(lines) + "\n"


def _train(train: Any) -> Any:
    return f"{train['name']}:first" if isinstance(train, dict) else train


def _lay(lay: dict[str, Any]) -> Any:
    return f"{lay['hex']} {lay['tile']} {lay['rotation']}" if _SIMPLE.fullmatch(lay["tile"]) else lay


def _token(token: dict[str, Any]) -> Any:
    owner = token.get("company", "neutral")
    return f"{token['hex']}.{token['city']} {owner}" if _SIMPLE.fullmatch(owner) else token


def _marker(marker: dict[str, Any]) -> Any:
    return " ".join(marker.values()) if all(map(_SIMPLE.fullmatch, marker.values())) else marker


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_value(item)}' for key, item in value.items())} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
