import pytest

from kpa.text.names import titled_name

SAID = [
    "Dr Lee was kind",
    "Thanks to Dr. Sarah Lee",
    "I felt that nurse Kim rushed",
    "The doctor communication was poor",
]


@pytest.mark.parametrize(
    ("wording", "name"),
    [
        ("Dr Lee is kind", "Lee"),
        ("Dr Lee Is Kind", "Lee"),
        ("Dr. Sarah Lee's manner", "Lee"),
        ("Dr McDonald listens", "McDonald"),
        ("Mrs O'Neil-Díaz", "O'Neil-Díaz"),
        ("Nurse Kim", "Kim"),
        ("Doctor Communication", ""),
        ("Nurse Response Times", ""),
        ("Dr Lee or Dr Patel", ""),
        ("The doctors are kind", ""),
    ],
)
def test_a_wording_needs_a_name_only_if_it_speaks_of_one_person(wording, name):
    assert titled_name(wording, SAID) == name
