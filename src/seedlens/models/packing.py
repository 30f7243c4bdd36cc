"""Run a transformers model without padding.

Its base model reads all texts as one row, with an attention function that keeps them apart. What the base model gives
is padded again, so that any head works as it is.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import sdpa_mask

from seedlens.models.passes import CURRENT, Pass

PACKED = "seedlens_packed"
_QUERIES_AT_ONCE = 96
# Arguments of an attention function that leave its result alone. Any other, such as `softcap`, rules packing out.
_HARMLESS = {
    "deterministic",
    "is_causal",
    "output_attentions",
    "position_ids",
    "return_dict",
    "sliding_window",
    "use_cache",
}


def _current() -> Pass:
    now = CURRENT.get()
    assert now is not None
    return now


class _Visibility:
    """Which tokens of a text see which, by the model's own rule: causal, a sliding window, or all."""

    def __init__(self, mask_function: Callable[..., Any], use_vmap: bool = False, **_: Any) -> None:
        longest = max(_current().batch.sizes)
        self._sees: Tensor = sdpa_mask(
            1, longest, longest, mask_function=mask_function, use_vmap=use_vmap, allow_is_causal_skip=False
        )[0, 0]
        self._hides_any = not self._sees.all()

    def within(self, queries: int, keys: int) -> Tensor | None:
        return self._sees[:queries, :keys] if self._hides_any else None


def _attend(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: _Visibility,
    scaling: float | None = None,
    dropout: float = 0.0,
    **options: Any,
) -> tuple[Tensor, None]:
    """Attention within each text. From the shape (1, heads, tokens, size) to (1, tokens, heads, size)."""
    if unknown := {name for name, option in options.items() if option is not None} - _HARMLESS:
        raise NotImplementedError(f"packed attention with {unknown}")
    now = _current()
    now.attention_calls += 1
    now.is_narrow = now.attention_calls == now.narrow_at
    scale = query.shape[-1] ** -0.5 if scaling is None else scaling
    queries_per_key = query.shape[1] // key.shape[1]
    if queries_per_key > 1:
        key = key.repeat_interleave(queries_per_key, dim=1)
        value = value.repeat_interleave(queries_per_key, dim=1)

    attention = []
    contexts = []
    runs = (now.batch.by_run(packed.squeeze(0).transpose(0, 1)) for packed in (query, key, value))
    for run in zip(*runs, strict=True):
        q, k, v = (part.transpose(1, 2) for part in run)  # (texts, heads, tokens, size)
        q = q[:, :, :1] if now.is_narrow else q
        sees = attention_mask.within(q.shape[2], k.shape[2])
        if dropout or now.on_attention:
            scores = q * scale @ k.mT
            weights = (scores if sees is None else scores.masked_fill(~sees, -torch.inf)).softmax(-1)
            context = (now.drop(weights, dropout) if now.drop else weights) @ v
            if now.on_attention:
                attention.append(weights)
        else:
            context = _fused(q, k, v, sees, scale)
        contexts.append(context.transpose(1, 2).flatten(0, 1))
    if now.on_attention:
        now.on_attention(attention)
    merged = (torch.cat(contexts) if len(contexts) > 1 else contexts[0])[None]
    return now.widened(merged) if now.is_narrow else merged, None


def _fused(q: Tensor, k: Tensor, v: Tensor, sees: Tensor | None, scale: float) -> Tensor:
    """torch's kernel scores even the keys that a mask hides. So each block of queries gets only those that it sees."""
    if sees is None or len(sees) < 2 * _QUERIES_AT_ONCE:
        return scaled_dot_product_attention(q, k, v, sees, scale=scale)
    contexts = []
    for queries, mask in zip(q.split(_QUERIES_AT_ONCE, dim=2), sees.split(_QUERIES_AT_ONCE), strict=True):
        visible = mask.any(dim=0).nonzero()
        keys = slice(int(visible[0]), int(visible[-1]) + 1)
        contexts.append(scaled_dot_product_attention(queries, k[:, :, keys], v[:, :, keys], mask[:, keys], scale=scale))
    return torch.cat(contexts, dim=2)


AttentionInterface.register(PACKED, _attend)
AttentionMaskInterface.register(PACKED, _Visibility)


def add_packing_hooks(base_model: nn.Module) -> None:
    base_model.register_forward_pre_hook(_pack, with_kwargs=True)
    base_model.register_forward_hook(_pad_output)
    pooler = getattr(base_model, "pooler", None)
    if pooler is not None:
        pooler.register_forward_pre_hook(_pad_input)


def _pack(base_model: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    now = CURRENT.get()
    if now is None:
        return None
    batch = now.batch
    inputs = {"input_ids": batch.ids[None] if batch.packed else batch.ids.view_as(batch.grid)}
    if batch.packed:
        inputs["position_ids"] = batch.rows_of(_positions(base_model, batch.grid))[None]
        inputs["attention_mask"] = torch.ones_like(inputs["input_ids"])
        if batch.types is not None and kwargs.get("token_type_ids") is not None:
            inputs["token_type_ids"] = batch.rows_of(batch.types)[None]
    if args:
        args = (inputs.pop("input_ids"), *args[1:])
    return args, kwargs | inputs


def _positions(base_model: nn.Module, grid: Tensor) -> Tensor:
    """From 0, unless the model has a rule of its own, as RoBERTa's family does."""
    embeddings: Any = getattr(base_model, "embeddings", None)
    if hasattr(embeddings, "create_position_ids_from_input_ids"):
        return embeddings.create_position_ids_from_input_ids(grid, embeddings.padding_idx)
    return torch.arange(grid.shape[1]).expand_as(grid)


def _padded(now: Pass, states: Tensor) -> Tensor:
    """From (1, tokens, width) to (texts, longest, width), or to (texts, 1, width) if the head reads one token."""
    now.is_narrow = False
    rows = states.squeeze(0)
    if now.narrow_at:
        return rows[now.batch.first_rows, None]
    return rows.new_zeros(*now.batch.grid.shape, rows.shape[-1]).index_put_((now.batch.mask.bool(),), rows)


def _pad_input(pooler: nn.Module, args: tuple[Any, ...]) -> tuple[Any, ...] | None:
    now = CURRENT.get()
    return (_padded(now, args[0]), *args[1:]) if now and now.batch.packed else None


def _pad_output(base_model: nn.Module, args: tuple[Any, ...], output: Any) -> None:
    now = CURRENT.get()
    if now and now.batch.packed:
        output.last_hidden_state = _padded(now, output.last_hidden_state)
