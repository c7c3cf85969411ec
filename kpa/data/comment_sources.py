"""The real texts that the frames of `data_scripts/coded_comments` point into."""

import csv
from itertools import dropwhile
from pathlib import Path

from kpa.data.loading import data_script, load_dataset
from kpa.data.sources import Source

POLIS = "https://raw.githubusercontent.com/compdemocracy/openData/0bc2ce0f32c673f68da20b57bce15c457aa787b5"
POLARIZED = "https://raw.githubusercontent.com/akonya/polarized-issues-data/b2c7e1487aeb05f36b0d998628f11ecc70f334e6"
TEXT_COLUMNS = {POLIS: "comment-body", POLARIZED: "Thought Text"}

# Each file's repository, path there and SHA-256.
COMMENT_FILES = {
    "bowling-green": (
        POLIS,
        "american-assembly.bowling-green/comments.csv",
        "b5d72fbb1b15d66c624da51849aef3d5691358b6ec646035b9ca41c6b9f936f0",
    ),
    "electoral-reform": (
        POLIS,
        "canadian-electoral-reform/comments.csv",
        "f3fca647a6b13e218a454f06a9f8c985a0a7b63d64daf277b6f0916cf6d54a5d",
    ),
    "farmland": (
        POLIS,
        "ssis.land-bank-farmland.2rumnecbeh.2021-08-01/comments.csv",
        "32999cfd0d28b4de2d14af463b9554a3c5d5e29453b93a5d45e7f92a034525ca",
    ),
    "football": (
        POLIS,
        "football-concussions/comments.csv",
        "80e4e937e6a308263bdf57eb608b3f6c9c3d1a936819dd554d9d647f63ced291",
    ),
    "town-2050": (
        POLIS,
        "bg2050-volunteers/comments.csv",
        "1df85d984c87cd350f76ca62218a389e865eaf90a514687980b3b249aa79a360",
    ),
    "campus-protests": (
        POLARIZED,
        "Campus protests/campus_protests_verbatim_map.csv",
        "2cba5d8932d336b54a0c2b50268264a98577534eeb3cf7a4e022e5c1bbafcc46",
    ),
    "foreign-intervention": (
        POLARIZED,
        "Foreign intervention/foreign_intervention_verbatim_map.csv",
        "b175a401f6a1066aebb01bd2884817fb9d3f08e9f148c7b628a27b1fe018fc99",
    ),
}


def source_texts(source: str) -> list[str]:
    """The text of each row of `comments/FILE`, `roast/DOMAIN`, `mams`, `argkp` or `argkp/NUMBER`, its train topic."""
    kind, _, part = source.partition("/")
    if kind == "comments":
        return _comments(part)
    if kind == "argkp":
        return _arguments(data_script("argkp").SOURCE.folder() / "arguments_train.csv", part)
    return [row["text"] for row in load_dataset(kind)["train"].to_list() if row.get("domain", "") == part]


def _comments(name: str) -> list[str]:
    url, path, checksum = COMMENT_FILES[name]
    folder = Source("comments", url, {path: checksum}, saved_as={path: f"{name}.csv"}).folder()
    with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as stream:
        header, *rows = dropwhile(lambda row: TEXT_COLUMNS[url] not in row, csv.reader(stream))
    return [row[header.index(TEXT_COLUMNS[url])] for row in rows]


def _arguments(file: Path, topic: str) -> list[str]:
    # Not the data set's own rows, which are stripped: the spans count from the start of the cell.
    with file.open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines))
    return [row["argument"] for row in rows if not topic or row["arg_id"].split("_")[1] == topic]
