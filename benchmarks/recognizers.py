"""Each recognizer's score against the ground truth, on a corpus's short texts."""

import argparse

import pandas as pd
from common import parse
from sentences import add_arguments, masker_and_texts

from seedlens.complexity.quality import ground_truth, scores
from seedlens.complexity.recognizers import RECOGNIZERS

parser = argparse.ArgumentParser(description=__doc__)
add_arguments(parser, texts=200)
args = parse(parser)
masker, texts = masker_and_texts(args)
truths = ground_truth(masker, texts)
table = pd.DataFrame([row for name in RECOGNIZERS for row in scores(masker, texts, truths, name)])
print(table.to_string(index=False, float_format="{:.2f}".format))
