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


# Some join clauses only before a subject: elsewhere "maar" is "only", and "car" a coach.
_DE, _NL = r"(?= (?:der|die|das|es|man|ich|wir|sie)\b)", r"(?= (?:de|het|er|ik|we|je|ze|dat)\b)"
_FR = r"(?= (?:[cjl]['’]|(?:l[ae]s?|ils?|elles?|on|ce|je|nous)\b))"
_CLAUSE, _UNASKED = r"(?= \S+ \S+ \S)", r"(?![^?]{0,200}\?)"  # "Creo que no" is whole, and "Porque...?" asks why

# A clause after the German "weil" or the Dutch "omdat" can't stand alone, and Turkish joins most clauses by suffixes.
CONJUNCTIONS = {
    "ar": Conjunctions("و?لكن", openers="كما أن|أعتقد أن|بصراحة"),
    "de": Conjunctions(f"aber{_DE}", "und", f"denn{_DE}", "(?:ansonsten|ehrlich gesagt)(?=,)"),
    "es": Conjunctions("pero", "y", f"porque{_UNASKED}|ya que", f"(?:luego|encima)(?! del? )|creo que{_CLAUSE}"),
    "fr": Conjunctions(
        "mais", "et", f"car{_FR}|parce que", f"en plus(?! d)|par contre|sinon|donc|je (?:pense|trouve) que{_CLAUSE}"
    ),
    "hi": Conjunctions("लेकिन|मगर", because="क्योंकि"),
    "id": Conjunctions("tapi|tetapi|namun", "dan", openers="selain itu|sayangnya|menurut saya"),
    "it": Conjunctions("ma", "ed?", openers=f"però|poi|quindi|per il resto|secondo me|(?:credo|penso) che{_CLAUSE}"),
    "ja": Conjunctions(openers="(?:ただし?|でも|また|あと|そして|それに|しかも|なので)、"),
    "ko": Conjunctions(openers="그런데|근데|다만|게다가|그래서"),
    "nl": Conjunctions(f"maar{_NL}", "en", f"want{_NL}"),
    "pl": Conjunctions("ale|lecz", "(?-i:i)", "bo|ponieważ", "a|więc|tylko że|uważam, że|(?:poza tym|do tego)(?=,)"),
    "pt": Conjunctions("mas|porém", "e", f"porque{_UNASKED}", f"além disso|só que|então|acho que{_CLAUSE}"),
    "ru": Conjunctions("но|однако", "и", "потому что", "а|зато|также|(?:к тому же|кроме того)(?=,)"),
    "tr": Conjunctions("ama|fakat", because="çünkü", openers="ve|ancak(?=,)|ayrıca|bence|bir de"),
    "zh": Conjunctions(openers="但(?![愿願凡])|不[过過](?![敏关關期分如])|可是|然后|(?:另外|后来|结果)(?=[，、])"),
}


def conjunctions_of(language: str) -> Conjunctions:
    """Beside the English ones, which a file in any language may hold."""
    return CONJUNCTIONS.get(language, Conjunctions())
