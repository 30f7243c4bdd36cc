"""Finding key sets, beside the same policy calling transformers' model one candidate at a time."""

import argparse

import numpy as np
import torch
from common import parse
from measure import peak_gflops, peak_mb, seconds
from sentences import add_arguments, masker_and_texts
from transformers import AutoModelForSequenceClassification

from seedlens.complexity.key_sets import find_key_sets

parser = argparse.ArgumentParser(description=__doc__)
add_arguments(parser, texts=40)
args = parse(parser)
masker, texts = masker_and_texts(args)
ours = seconds(lambda: find_key_sets(masker, texts, "search"))

# The policy's calls are recorded as it makes them, and then put to transformers in turn.
asked, classified = [], []
tokenize, logits = masker.tokenize, masker.logits
masker.tokenize = lambda requests: asked.extend(found := tokenize(requests)) or found
masker.logits = lambda requests: classified.extend(tokenize(requests)) or logits(requests)
find_key_sets(masker, texts, "search")
ranked = [pieces.ids for pieces in asked]
for pieces in classified:
    ranked.remove(pieces.ids)
theirs = AutoModelForSequenceClassification.from_pretrained(args.model).eval().requires_grad_(False).to(args.device)


def one_at_a_time() -> None:
    with torch.inference_mode():
        for pieces in classified:
            theirs(torch.tensor([pieces.ids], device=args.device)).logits.argmax().item()
    for ids in ranked:  # a plain gradient, which costs a little less than AttnLRP's
        vectors = theirs.get_input_embeddings()(torch.tensor([ids], device=args.device)).requires_grad_()
        theirs(inputs_embeds=vectors).logits.max().backward()


baseline, sizes = seconds(one_at_a_time), masker.classifier.encoder.architecture
tokens = np.sum([len(pieces.ids) for pieces in classified]) + 2 * sum(map(len, ranked))
# The last layer needs only keys and values for every token.
weights = (sizes.layers - 1) * sizes.width * (4 * sizes.width + 2 * sizes.inner_width) + 2 * sizes.width**2
least = 2 * weights * tokens / peak_gflops(args.device) / 1e9
print(f"{(len(classified) + 2 * len(ranked)) / len(texts):.0f} calls for a text")
print(f"one at a time {baseline:.1f} s, seedlens {ours:.1f} s: {baseline / ours:.1f}x, peak {peak_mb():.0f} MB")
print(f"at this core's peak the arithmetic takes {least:.1f} s, which allows {baseline / least:.1f}x")
