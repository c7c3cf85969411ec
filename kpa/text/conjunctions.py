"""The words that join clauses, in each language that the multilingual models know.

They go by language, since "mais" is "but" in French and "more" in Portuguese. Each entry is a pattern.
"""

from typing import NamedTuple


class Conjunctions(NamedTuple):
    """`openers` lead into a clause and add nothing to it: "besides", "I think that"."""

    but: str = ""
    and_: str = ""
    because: str = ""
    openers: str = ""

    @property
    def links(self) -> dict[str, str]:
        """The patterns that there are, by their English words."""
        return {name: own for name, own in (("but", self.but), ("and", self.and_), ("because", self.because)) if own}


# A clause after the German "weil" or the Dutch "omdat" can't stand alone, and Turkish joins most clauses by suffixes.
CONJUNCTIONS = {
    "ar": Conjunctions("و?لكن", openers="كما أن|أعتقد أن|بصراحة"),
    "de": Conjunctions("aber", "und", "denn", "ansonsten(?=,)|ehrlich gesagt(?=,)"),
    "es": Conjunctions("pero", "y", "porque|ya que", "luego(?! del? )|encima(?! del? )|creo que"),
    "fr": Conjunctions("mais", "et", "car|parce que", "en plus(?! d)|par contre|sinon|donc|je (?:pense|trouve) que"),
    "hi": Conjunctions("लेकिन|मगर", because="क्योंकि", openers="ऊपर से|साथ ही"),
    "id": Conjunctions("tapi|tetapi|namun", "dan", openers="selain itu|sayangnya|menurut saya"),
    "it": Conjunctions("ma", "ed?", openers="però|poi|quindi|per il resto|secondo me|(?:credo|penso) che"),
    "ja": Conjunctions(openers="(?:ただし?|でも|また|あと|そして|それに|しかも|なので)、"),
    "ko": Conjunctions(openers="그런데|근데|다만|게다가|그래서"),
    "nl": Conjunctions("maar", "en", "want"),
    "pl": Conjunctions("ale|lecz", "i", "bo|ponieważ", "a|więc|tylko że|poza tym|do tego|uważam, że"),
    "pt": Conjunctions("mas|porém", "e", "porque", "além disso|só que|então|acho que"),
    "ru": Conjunctions("но|однако", "и", "потому что", "а|зато|также|к тому же|кроме того"),
    "tr": Conjunctions("ama|fakat", because="çünkü", openers="ve|ayrıca|bence|bir de"),
    "zh": Conjunctions(openers="但|不过|不過|可是|另外(?=[，、])|后来|然后|结果(?=[，、])|我觉得"),
}


def conjunctions_of(language: str) -> Conjunctions:
    """Beside the English ones, which a file in any language may hold."""
    return CONJUNCTIONS.get(language, Conjunctions())
