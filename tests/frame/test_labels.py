import pytest

from kpa.frame.labels import plain_wordings


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("101. Price|2) Late buses|(3) Staff|1.2.3 Noise|4.Food|Wifi", "Price|Late buses|Staff|Noise|Food|Wifi"),
        ("Q5_1: Price|2 - Staff|3 = Food|110 Noise", "Price|Staff|Food|Noise"),
        ("Price (NET)|Subnet: Staff|Food (general mentions)|Bad (nfs)", "Price|Staff|Food|Bad"),
        ("Why leave? - Price|Why leave? - Pay|Pace", "Price|Pay|Pace"),
        ("Q5 coded - Price|Q5 coded - Pay", "Price|Pay"),
        ("cost_of_living|jobs|tax", "cost of living|jobs|tax"),
        ("1. COST OF LIVING|2. TAX|3. IT", "Cost of living|Tax|IT"),
    ],
)
def test_bookkeeping_is_no_part_of_a_wording(labels, expected):
    assert plain_wordings(labels.split("|")) == expected.split("|")


@pytest.mark.parametrize(
    "labels",
    [
        "5G: no signal|Price|Staff",
        "Too dear: food|Too dear: drinks|Too dear: tickets",
        "More buses|More bikes|More parks",
        "2020: the pandemic",
        "5 dollars|10 dollars|24/7 support|18-24",
        "1 Bedroom|2 Bedrooms|3 Bedrooms",
        "YouTube|TikTok|McDonalds",
        "M25 - jams|A14 - jams|M1 - roadworks",
        "3G: no signal|4G: slow|5G: too dear",
        "24 Hour opening|7 Day service|Price",
        "Price (NET)|Price (general)|Staff",
        "HSBC|IKEA|KLM",
        "Safety net|Net zero|Staff (rude)|General|(NET)",
        "user_id is missing|Slow search",
    ],
)
def test_what_may_be_meant_stays(labels):
    assert plain_wordings(labels.split("|")) == labels.split("|")
