from pathlib import Path

from support import ROOT

from seedlens.corpus.clean import Cleaning
from seedlens.corpus.word_table import Text
from seedlens.corpus.words import word_spans
from seedlens.linguistic.catalogue import resolve
from seedlens.linguistic.tagger import tag
from seedlens.settings.study import StudySettings
from seedlens.storage.downloads import Downloads


def catalogue_for(language, folder=Path(), **linguistic):
    config = {"name": "a", "corpus": {"path": "a"}, "models": {"a": "a/b"}, "linguistic": linguistic}
    settings = StudySettings.parse(config, folder / "study.yaml").linguistic
    return resolve(settings, language, ROOT / "resources" / "languages", Downloads(folder / "downloads", fetch=True))


def tagged(texts, tagging, labels=None, replace=False):
    cleaned = list(map(Cleaning(replace, replace), texts))
    return tag(
        list(map(Text, texts, cleaned, labels or texts, word_spans(cleaned, tagging.language), strict=True)), tagging
    )
