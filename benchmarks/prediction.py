"""From texts to probabilities, beside transformers' batched pipeline."""

import argparse
from functools import partial

from common import parse, peak_mb, seconds, without_onednn
from sentences import add_arguments, masker_and_texts
from transformers import pipeline

from seedlens.encoder.prediction import predict

parser = argparse.ArgumentParser(description=__doc__)
add_arguments(parser, texts=100)
parser.set_defaults(most_words=512)
args = parse(parser)
masker, prepared = masker_and_texts(args)
classifier, texts = masker.classifier, [text.text for text in prepared]
theirs = partial(pipeline("text-classification", args.model, device=args.device), truncation=True)


def ours() -> None:
    predict(classifier.encoder, [pieces.ids for pieces in classifier.tokenize(texts)]).softmax(-1)


own, plain = seconds(ours, repeats=2), seconds(without_onednn(ours))
for order, given in (("as they come", texts), ("sorted by length", sorted(texts, key=len))):
    baseline = min(seconds(partial(theirs, given, batch_size=size)) for size in (4, 16))
    print(f"pipeline on texts {order} {baseline:.1f} s, seedlens {own:.1f} s: ", end="")
    print(f"{baseline / own:.2f}x ({baseline / plain:.2f}x without oneDNN), peak {peak_mb():.0f} MB")
