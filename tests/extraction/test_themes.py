import numpy as np

from kpa.extraction.themes import choose_themes


def chosen(*spans, most=5, least=3):
    """Each candidate holds the sentences of its span, of 100."""
    chances = np.array([np.isin(range(100), range(*span)) for span in spans], float)
    return [spans[place] for place in choose_themes(chances, chances, np.ones(100), most, least)]


def test_themes_hardly_overlap_and_the_largest_leads():
    assert chosen((30, 40), (0, 20), (2, 21)) == [(0, 20), (30, 40)]


def test_what_the_whole_file_is_about_is_no_theme_and_nor_is_a_rare_subject():
    assert chosen((0, 90), (0, 20), (95, 97)) == [(0, 20)]


def test_a_phrase_that_straddles_two_themes_gives_way_to_them():
    assert sorted(chosen((9, 31), (0, 20), (20, 40))) == [(0, 20), (20, 40)]


def test_no_more_are_chosen_than_wanted():
    assert chosen((0, 10), (10, 30), (30, 45), most=2) == [(10, 30), (30, 45)]
