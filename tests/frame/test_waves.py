from collections import Counter

from kpa.frame.waves import are_the_same_comments, is_a_part, overlap


def test_a_file_with_a_typo_mended_is_the_same_wave_and_one_with_many_new_comments_is_not():
    said = [f"Comment {number}" for number in range(100)]
    assert are_the_same_comments(Counter(said), Counter([*said[1:], "Mended"]))
    assert not are_the_same_comments(Counter(said), Counter([*said, *map(str.upper, said[:10])]))


def test_two_waves_of_stock_answers_differ_however_close_their_counts():
    assert are_the_same_comments(Counter(price=500, staff=500), Counter(staff=500, price=500))
    assert not are_the_same_comments(Counter(price=500, staff=500), Counter(price=505, staff=495))


def test_a_small_wave_of_the_usual_answers_is_no_part_of_a_large_one():
    assert is_a_part(Counter("abc"), Counter("abcdef"))
    assert not is_a_part(Counter("abc"), Counter("abcdef" * 20))


def test_stock_answers_are_no_overlap():
    assert overlap(Counter(price=500, staff=500), Counter(price=505, staff=400)) == 0
    assert overlap(Counter("abcdef"), Counter("abcdxyz")) == 4
