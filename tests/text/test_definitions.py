import pytest

from kpa.text.definitions import plain_definition


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ("Respondent mentions late buses", "late buses"),
        ("Use this code when the participant says that fares are too high.", "fares are too high."),
        ("The interviewee raises the issue of pay", "pay"),
        ("Anything to do with parks", "parks"),
        ("The customer says that it is slow", "it is slow"),
        ("Any comments relating to parking", "parking"),
        ("References to noise, e.g. traffic. Includes music.", "noise, e.g. traffic. music."),
        ("This code covers cleaning (not repairs)", "cleaning"),
        ("Rude staff. Do not use for slow service; if in doubt, code as Other.", "Rude staff."),
        ("Fares. Excludes parking fees. Use 104 instead for fines.", "Fares."),
    ],
)
def test_what_is_said_to_the_coder_is_left_out(definition, expected):
    assert plain_definition(definition) == expected


@pytest.mark.parametrize(
    "definition",
    [
        "",
        "Do not use for work",
        "People talking on phones",
        "Customer feels valued",
        "Patient reports go missing",
        "Complaints about the plan. Does not cover dental care.",
        "Customer does not know what he wants",
        "Patients not seen on time",
        "Use for work or study",
        "Delays and cancellations. Exclusion from school.",
        "Response to complaints",
        "Feedback on essays",
        "Student reports are late",
    ],
)
def test_what_describes_the_comments_stays(definition):
    assert plain_definition(definition) == definition
