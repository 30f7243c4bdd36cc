"""Which texts are explained, and toward which classes."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from seedlens.corpus.word_table import Text
from seedlens.stats.sampling import shuffled_classes


class Question(NamedTuple):
    """How far does each word of `text` push toward the class `toward`?"""

    text: Text
    toward: str


def even_sample(texts: Sequence[Text], most: int) -> list[Text]:
    """A random text from each class in turn, so that a rare class gets a list too."""
    rounds = zip_longest(*shuffled_classes([text.label for text in texts]))
    return [texts[index] for indices in rounds for index in indices if index is not None][:most]


def questions_about(texts: Sequence[Text]) -> list[Question]:
    """Each text toward its own class, and toward each of the others in turn.

    So a class is judged on other classes' texts too, and many classes cost no more than three.
    """
    labels = sorted({text.label for text in texts})
    questions = []
    for label in labels:
        rivals = [other for other in labels if other != label]
        for number, text in enumerate(text for text in texts if text.label == label):
            questions.append(Question(text, label))
            if rivals:
                questions.append(Question(text, rivals[number % len(rivals)]))
    return questions
