"""The recipe of the head `headings`, which weighs a phrase by how the comments use it."""

from functools import partial

from kpa.data.wordings import labelled_headings
from kpa.data.written_labels import foreign_wordings, story_wordings
from kpa.extraction.editor import SUBJECT
from kpa.extraction.headings import PHRASES_READ, ReadPhrases
from kpa.extraction.phrases import shared_phrases
from kpa.frame.settings import Settings
from kpa.matching.names import MULTILINGUAL
from kpa.pipeline.models import Models
from kpa.text.casing import Casing
from kpa.text.language import ENGLISH
from kpa.text.sampling import stable_sample
from kpa.training.heads.fitting import Example, Penalty, Recipe
from kpa.training.heads.wording import figures
from kpa.training.real_texts import sentences_of

SMALL, LARGE = 200, 1500  # comments: a large source is read at both sizes
ANY_OTHER = "mul"  # a language that gets the multilingual editor


def heading_examples(model: str) -> list[Example]:
    models = Models(Settings(model=model, precision="int8"), None, progress=False, shared=False)
    readers, examples = models.readers(ANY_OTHER if model == MULTILINGUAL else ENGLISH), list[Example]()
    for source in labelled_headings() + (foreign_wordings("none") if model == MULTILINGUAL else story_wordings()):
        labels = {text.lower(): label for text, label in source.phrases.items()}
        for size in (SMALL, LARGE) if len(source.comments) > 2 * SMALL else (LARGE,):
            sentences = sentences_of(stable_sample(source.comments, size), source.language)
            phrases = [one for one in shared_phrases(sentences, PHRASES_READ) if one.text.lower() in labels]
            features = ReadPhrases(phrases, sentences, Casing(sentences), readers).features()
            examples += (
                Example(phrase.text, own, labels[phrase.text.lower()], source.name)
                for phrase, own in zip(phrases, features, strict=True)
            )
    return examples


def headings_recipe(model: str) -> Recipe:
    """Its features come from that model, its head of themes and its editor, so it is fitted after those."""
    penalty = Penalty(c=0.05, embedding_scale=2, least_count=5)
    return Recipe(partial(heading_examples, model), penalty, partial(figures, SUBJECT))
