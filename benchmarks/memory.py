"""The peak memory of explaining long texts by a study's default methods, as their number grows."""

import argparse

from common import parse, pretrained, token_explainer
from measure import peak_mb, seconds
from texts import add_arguments, sample_texts

from seedlens.explain.registry import reading_of
from seedlens.explain.tokens import Way
from seedlens.settings.analyses import DEFAULT_METHODS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", default="answerdotai/ModernBERT-base")
parser.add_argument("--tokens", type=int, default=2048)
parser.add_argument("--counts", type=int, nargs="+", default=[1, 3])
add_arguments(parser, texts=560)
args = parse(parser)
model, tokenizer = pretrained(args.model)
explain = token_explainer(model.to(args.device), tokenizer)
del model
ways = [Way(name, 0, contrast=True) for name in DEFAULT_METHODS if reading_of(name)]
sample = sample_texts(args)

for count in args.counts:
    joined = [" ".join(sample[start::count]) for start in range(count)]
    texts = tokenizer(joined, truncation=True, max_length=args.tokens)["input_ids"]
    took = seconds(lambda texts=texts: explain.in_several_ways(texts, ways))
    print(f"{args.model}, {count} texts of {min(map(len, texts))} tokens: {took:.0f} s, peak {peak_mb():.0f} MB")
