"""AttnLRP beside the same rules on transformers' own model at its best batch size, and what sharing a pass saves."""

import argparse
from functools import partial

import numpy as np
import stock_attnlrp
from common import parse, pretrained, token_explainer
from measure import peak_gflops, peak_mb, seconds, without_onednn
from texts import add_arguments, sample_texts

from seedlens.explain.registry import builtin_methods
from seedlens.explain.tokens import Way

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", default="google-bert/bert-base-uncased", help="a BERT or a Llama")
add_arguments(parser, texts=16)
args = parse(parser)
theirs, tokenizer = pretrained(args.model)
texts = tokenizer(sample_texts(args), truncation=True, max_length=512)["input_ids"]
explain = token_explainer(theirs.to(args.device), tokenizer)
stock_attnlrp.patch(theirs)
print(f"{args.model}: {len(texts)} texts of {min(map(len, texts))} to {max(map(len, texts))} tokens")

for found, expected in zip(
    explain(texts[:2], "attnlrp", 0), stock_attnlrp.relevances(theirs, texts[:2], 2)[0], strict=True
):
    np.testing.assert_allclose(found.relevance, expected, atol=0.01 * np.abs(expected).max())
work = partial(explain, texts, "attnlrp", 0)
own = seconds(work)
plain = seconds(without_onednn(work))
peak = peak_mb()
baseline, size = min((seconds(partial(stock_attnlrp.relevances, theirs, texts, size)), size) for size in (1, 2, 4))
ratios = f"{baseline / own:.2f}x ({baseline / plain:.2f}x without oneDNN), peak {peak:.0f} MB"
print(f"stock {baseline:.1f} s at batch {size}, seedlens {own:.1f} s: {ratios}")

weights = sum(module.weight.numel() for module in theirs.modules() if hasattr(module, "in_features"))
least = 4 * weights * sum(map(len, texts)) / peak_gflops(args.device) / 1e9
print(f"at this core's peak the linear layers take {least:.1f} s, which allows {baseline / least:.2f}x")

ways = [Way(name, 0, contrast=True) for name, method in builtin_methods().items() if method.reading]
few = texts[: len(texts) // 3]
apart = sum(seconds(partial(explain.in_several_ways, few, [way])) for way in ways)
together = seconds(partial(explain.in_several_ways, few, ways))
print(f"{len(ways)} methods apart {apart:.1f} s, with one forward pass {together:.1f} s: {apart / together:.2f}x")
