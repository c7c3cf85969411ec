import json

import pytest

from kpa import KpaError
from kpa.training.command_line import RunArguments, parse_arguments
from kpa.training.kph.arguments import HierarchyArguments
from kpa.training.kpm.run import ARGUMENTS


@pytest.fixture
def parse(tmp_path):
    def parse(**recipe):
        (tmp_path / "recipe.json").write_text(json.dumps({"output_dir": "unused", **recipe}))
        return parse_arguments(ARGUMENTS, [str(tmp_path / "recipe.json")])

    return parse


@pytest.mark.parametrize(
    ("name", "value", "wanted"),
    [
        ("architecture", "cross-encoder", "bi or cross"),
        ("threshold_split", "validation", "dev or train"),
        ("train_sampling_strategy", "sorted", "random or"),
        ("lora_rank", 2.5, "a whole number"),
        ("learning_rate", "fast", "a number"),
        ("use_topic", "maybe", "true or false"),
        ("teacher", ["default"], "text"),
    ],
)
def test_a_recipe_is_held_to_the_choices_and_types_of_the_flags(parse, name, value, wanted):
    with pytest.raises(KpaError, match=f"recipe.json, {name} is .* must be {wanted}"):
        parse(**{name: value})


def test_a_recipe_may_give_one_item_for_a_list_and_null_for_the_default(parse):
    model, data, _, args = parse(training_sets="roast", lora_rank=None, use_topic="false", max_steps=1e3)
    assert (data.training_sets, model.lora_rank, model.use_topic, args.max_steps) == (["roast"], 0, False, 1000)


@pytest.mark.parametrize(("entry", "message"), [("raost:5", "no training set 'raost'"), ("roast:many", "NAME:N")])
def test_training_sets_are_checked_with_the_other_arguments(parse, entry, message):
    with pytest.raises(KpaError, match=message):
        parse(training_sets=["mams:5", entry], do_eval=True)


def test_an_empty_list_in_a_recipe_is_the_default(tmp_path):
    (tmp_path / "recipe.json").write_text(json.dumps({"output_dir": "unused", "builder": []}))
    task, _ = parse_arguments([HierarchyArguments, RunArguments], [str(tmp_path / "recipe.json")])
    assert task.builder == HierarchyArguments().builder != []


def test_a_recipe_may_give_trainer_its_lists_and_objects(parse):
    *_, args = parse(report_to=[], lr_scheduler_kwargs={"power": 2})
    assert (args.report_to, args.lr_scheduler_kwargs) == ([], {"power": 2})
