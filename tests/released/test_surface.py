"""The release's public names, flags and outputs are still there. Later releases may add to them."""

import re
import runpy
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

import kpa
from tests.released import observe

API, FLAGS, OUTPUTS = (
    observe.read_json(Path(__file__).parent / "expected" / f"{name}.json") for name in ("api", "flags", "outputs")
)
DOCUMENTED = {
    "kpa.cli": ["main"],
    "kpa.data.written_trees": ["read_written_trees"],
    "kpa.hierarchy.builders": ["BUILDERS"],
    "kpa.matching.models": ["BiEncoder", "CrossEncoder"],
    "kpa.training.kpm.selection": ["main"],
}


def test_the_names_are_exported():
    assert set(kpa.__all__) >= set(API["all"])
    assert all(callable(getattr(kpa, name)) for name in API["all"])
    assert issubclass(kpa.KpaError, ValueError)


@pytest.mark.parametrize("name", API["members"])
def test_a_class_keeps_its_members(name):
    assert set(observe.members(getattr(kpa, name))) >= set(API["members"][name])


@pytest.mark.parametrize("name", API["signatures"])
def test_a_call_that_worked_still_does(name):
    found = observe.parameters(reduce(getattr, name.split("."), kpa))
    for parameter, then in API["signatures"][name].items():
        now = found.pop(parameter)
        assert then["place"] in (None, now["place"]), parameter
        assert then["default"] in ("required", now["default"]), parameter
    assert not [parameter for parameter, added in found.items() if added["default"] == "required"]


@pytest.mark.parametrize("name", API["records"])
def test_a_summarys_records_keep_their_fields(name):
    value = getattr(kpa.Summary.load("summary"), name)
    record = value[0] if isinstance(value, tuple | list) else value
    assert not [field for field in API["records"][name] if not hasattr(record, field)]


def test_summarize_takes_every_keyword():
    options = {
        "text_column": "comment",
        "key_points": ["More books"],
        "extend": True,
        "max_key_points": 3,
        "min_count": 2,
        "granularity": "coarse",
        "strictness": "loose",
        "threshold": 0.9,
        "topic": "The library",
        "sides": "always",
        "side_column": "stance",
        "compare_by": "branch",
        "weight_column": "weight",
        "model": "bi",
        "revision": "main",
        "precision": "fp32",
        "scorer": "bininc",
        "builder": "greedy",
    }
    assert options.keys() == set(API["records"]["settings"])
    (summary,) = kpa.summarize("data/comments.csv", split_by="year", progress=False, **options).values()
    assert isinstance(summary, kpa.Summary) and summary._repr_html_()
    assert list(summary.settings.key_points) == options.pop("key_points")
    assert {name: getattr(summary.settings, name) for name in options} == options


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags_and_choices(command):
    found = observe.flags(command)
    assert found.keys() >= FLAGS[command].keys()
    for flag, choices in FLAGS[command].items():
        assert set(found[flag]) >= set(choices), flag


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_command_keeps_its_files_columns_and_keys(command, tmp_path):
    found = observe.outputs(command, tmp_path / "out")
    assert found.keys() >= OUTPUTS[command].keys()
    for file, names in OUTPUTS[command].items():
        assert set(found[file]) >= set(names), file


@pytest.mark.parametrize("module", DOCUMENTED)
def test_a_documented_module_keeps_its_names(module):
    assert set(dir(import_module(module))) >= set(DOCUMENTED[module])


def test_the_documented_builders_are_listed():
    assert set(import_module("kpa.hierarchy.builders").BUILDERS) >= {"tncf", "reduced_forest", "greedy", "greedy_gs"}


@pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")
@pytest.mark.parametrize(
    ("module", "shown"),
    [
        ("kpa", "summarize"),
        ("kpa.training.kpm", "--architecture"),
        ("kpa.training.kph", "--scorer"),
        ("kpa.training.kpm.selection", "--backbones"),
    ],
)
def test_a_documented_module_runs_with_dash_m(module, shown, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [module, "--help"])
    with pytest.raises(SystemExit) as stop:
        runpy.run_module(module, run_name="__main__")
    assert stop.value.code == 0 and shown in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("run_kpm", "cls avg_last avg_2ndlast avg_sumlast4"),
        ("run_kph", "nli kpa-match bininc weedsprec clarkede binc apinc tncf reduced_forest greedy greedy_gs"),
        ("kpa summarize", "accurate multilingual bininc weedsprec clarkede binc apinc combined"),
    ],
)
def test_choices_that_the_help_gives_in_words_stay(command, names, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")  # so that no name is broken at a hyphen
    assert set(re.findall(r"[\w-]+", observe.run(command, "--help"))) >= set(names.split())
