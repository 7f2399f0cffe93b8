"""Read the data dump of the Research Organization Registry (ROR), in its schema 2."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ontoextract.errors import SourceError

AUTHORITY = "ror"
"""The `rec:key` of the authority whose identifiers the dump gives."""
_FINAL_BRACKET = re.compile(r"\s*\([^()]*\)$")
_SAMPLE_BYTES = 200_000


class RegisterRecord(NamedTuple):
    """One organisation in a register."""

    identifier: str
    name: str
    names: list[str]
    """All but its initials."""
    initials: list[str]
    countries: list[str]
    towns: list[str]
    parents: list[str]
    is_active: bool


def read_ror_dump(path: Path) -> list[RegisterRecord]:
    """Return the records in ROR's zip, or in the JSON file from it. Those that ROR has withdrawn are left out."""
    try:
        for content in _json_files(path):
            # The hook shrinks each record as it is parsed. The whole dump would take gigabytes as dictionaries.
            items = json.loads(content, object_hook=_record)
            if isinstance(items, list) and (records := [item for item in items if isinstance(item, RegisterRecord)]):
                return records
    except OSError as error:
        raise SourceError(str(path), f"cannot be read: {error.strerror}") from error
    except (ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise SourceError(str(path), f"is neither a whole zip nor JSON: {error}") from error
    except (LookupError, TypeError) as error:
        raise SourceError(str(path), f"has a record that is not in ROR's schema 2: {error!r}") from error
    raise SourceError(str(path), "holds no record in ROR's schema 2: give ROR's data dump, or the JSON file in it")


def _json_files(path: Path) -> Iterator[bytes]:
    """Yield the file, or those in the zip that look like schema 2. Older dumps also hold schema 1, without `names`."""
    if not zipfile.is_zipfile(path):
        yield path.read_bytes()
        return
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.lower().endswith(".json"):
                with archive.open(name) as member:
                    if b'"names"' in (start := member.read(_SAMPLE_BYTES)):
                        yield start + member.read()


def _record(fields: dict[str, Any]) -> RegisterRecord | dict[str, Any] | None:
    if "names" not in fields or "id" not in fields:
        return fields
    if fields.get("status") == "withdrawn":
        return None
    names = fields["names"]
    places = [location["geonames_details"] for location in fields.get("locations") or ()]
    shown = [name["value"] for name in names if "ror_display" in name["types"]] or [names[0]["value"]]
    return RegisterRecord(
        identifier=fields["id"],
        # A company's name ends in its country, in brackets.
        name=_FINAL_BRACKET.sub("", shown[0]),
        names=[_FINAL_BRACKET.sub("", name["value"]) for name in names if name["types"] != ["acronym"]],
        initials=[name["value"] for name in names if "acronym" in name["types"]],
        countries=[place["country_code"] for place in places],
        towns=[place["name"] for place in places],
        parents=[link["id"] for link in fields.get("relationships") or () if link["type"] == "parent"],
        is_active=fields.get("status", "active") == "active",
    )
