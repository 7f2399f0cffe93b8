"""The trackers that can be written to, and where their checkouts keep the data."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ontoextract.errors import OntoextractError
from ontoextract.events.trackers import ai_deadlines, ccf_deadlines
from ontoextract.events.trackers.gap_filler import GapFiller
from ontoextract.events.trackers.yaml_file import TrackerFile, YamlMap


class TrackerFormat(NamedTuple):
    """How one tracker lays out its data."""

    name: str
    data_folder: str
    """The folder of its files, within a checkout."""
    list_indent: int
    """How far it indents a list under its key."""
    name_key: str
    """The key of a series' full name."""
    find_problem: Callable[[YamlMap], str | None]
    editions: Callable[[list[YamlMap]], list[YamlMap]]
    merge_event: Callable[[list[YamlMap], GapFiller, dict[int, str]], None]

    def read(self, path: Path | None) -> TrackerFile:
        return TrackerFile(path, self.name, self.list_indent, self.find_problem)


CCF_DEADLINES = TrackerFormat(
    name="ccf-deadlines",
    data_folder="conference",
    list_indent=2,
    name_key="description",
    find_problem=ccf_deadlines.find_problem,
    editions=ccf_deadlines.all_editions,
    merge_event=ccf_deadlines.merge_event,
)
AI_DEADLINES = TrackerFormat(
    name="ai-deadlines",
    data_folder="src/data/conferences",
    list_indent=0,
    name_key="full_name",
    find_problem=ai_deadlines.find_problem,
    editions=list,
    merge_event=ai_deadlines.merge_event,
)
FORMATS = {tracker_format.name: tracker_format for tracker_format in (CCF_DEADLINES, AI_DEADLINES)}
_CATEGORIES_FILE = "types.yml"
"""ccf-deadlines keeps its categories beside its series."""


def read_tracker_files(tracker_format: TrackerFormat, path: Path, notes: list[str]) -> list[TrackerFile]:
    """Read a file, a checkout, or a folder of one. In a folder, a file that cannot be read is named in `notes`."""
    if not path.is_dir():
        return [tracker_format.read(path)]
    data_folder = path / tracker_format.data_folder
    folder = data_folder if data_folder.is_dir() else path
    files, problems = [], []
    for file in sorted(file for pattern in ("*.y*ml", "[!.]*/*.y*ml") for file in folder.glob(pattern)):
        if file.name != _CATEGORIES_FILE and not file.name.startswith("."):
            try:
                files.append(tracker_format.read(file))
            except OntoextractError as error:
                problems.append(str(error))
    if not files:
        raise OntoextractError(": ".join([f"{path} has no file of {tracker_format.name}", *problems[:1]]))
    notes += (f"left out: {problem}" for problem in problems)
    return files
