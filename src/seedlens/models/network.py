"""The user's own transformers classifier, run in the fastest way that gives its logits."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from enum import Enum, auto
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from seedlens.errors import InputError
from seedlens.models.architecture import Architecture
from seedlens.models.batch import Batch, TokenIds
from seedlens.models.device import full_precision, tokens_per_batch
from seedlens.models.layers import linear_layers, use_own_layers
from seedlens.models.packing import PACKED, add_packing_hooks
from seedlens.models.passes import CURRENT, Attention, Drop, Pass, Step
from seedlens.models.quiet import quiet_transformers
from seedlens.models.stock import are_same_logits, logits_in, stock_logits


class Layout(Enum):
    """The ways to batch texts, from the fastest down."""

    FIRST_TOKEN = auto()  # packed, and the last layer computes only the token that the head reads
    PACKED = auto()
    PADDED = auto()
    UNPADDED = auto()  # only texts of one length, for a model that padding would change


class Network(nn.Module):
    @full_precision(torch.device("cpu"))
    def __init__(self, model: Any, architecture: Architecture, probe: Sequence[TokenIds]) -> None:
        """Take over `model`, which is on the CPU. `probe` has texts of two lengths, to check each layout on."""
        super().__init__()
        self.model = model
        self.architecture = architecture
        self.probe = probe
        self.eval()
        with quiet_transformers():
            expected = stock_logits(model, probe)
            with suppress(ValueError):  # it has no fused attention
                model.set_attn_implementation("sdpa")
        self.classes: int = expected.shape[1]
        self._usual_attention = model.config._attn_implementation
        self._attention_layers: int | None = None
        config = model.config.get_text_config()
        config.use_cache = False
        if getattr(config, "pad_token_id", None) is None:
            # A decoder's head finds a text's end by this id, so it must be one that no text holds.
            config.pad_token_id = -1
        self._pad_id: int = config.pad_token_id
        use_own_layers(model)
        add_packing_hooks(model.base_model)
        self._choose_layouts(expected)

    def _choose_layouts(self, expected: Tensor) -> None:
        """Packing pays on a CPU. On a GPU it would cost more in small operations than it saves."""
        padded = next((way for way in (Layout.PADDED, Layout.UNPADDED) if self._gives(expected, way)), None)
        if padded is None:
            raise InputError(
                f"seedlens does not get the logits that {type(self.model).__name__} gives, and so would explain "
                "another model. Check that its forward is deterministic in eval mode, or choose another model."
            )
        self.gpu_layout = padded
        if self._attention_is_replaceable() and self._gives(expected, Layout.PACKED):
            self.cpu_layout = Layout.FIRST_TOKEN if self._gives(expected, Layout.FIRST_TOKEN) else Layout.PACKED
        else:
            self.cpu_layout = padded

    def _attention_is_replaceable(self) -> bool:
        with quiet_transformers():
            self.model.set_attn_implementation(PACKED)
        return self.model.config._attn_implementation == PACKED

    @torch.no_grad()
    def _gives(self, expected: Tensor, layout: Layout) -> bool:
        self.cpu_layout = layout
        try:
            with quiet_transformers():
                found = torch.cat([self(batch) for _, batch in self.batches(self.probe, range(len(self.probe)))])
        except Exception:  # a model that cannot be run this way may fail in any manner
            return False
        return are_same_logits(found, expected)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def dtype(self) -> torch.dtype:
        return next(self.parameters()).dtype

    @property
    def layout(self) -> Layout:
        layout = self.cpu_layout if self.device.type == "cpu" else self.gpu_layout
        # Padding beyond a sliding window sees no token, which transformers' float64 masks turn into NaN.
        has_window = getattr(self.model.config, "sliding_window", None) if layout is Layout.PADDED else None
        return Layout.UNPADDED if has_window and self.dtype == torch.float64 else layout

    @property
    def tokens(self) -> nn.Module:
        """From ids to their vectors."""
        return self.model.get_input_embeddings()

    @property
    def layers(self) -> Sequence[nn.Module]:
        """From the lowest up. A model that uses one layer again and again, as ALBERT does, has none to list."""
        lists = (module for module in self.model.base_model.modules() if isinstance(module, nn.ModuleList))
        return next((list(found) for found in lists if len(found) == self.architecture.layers), [])

    @cached_property
    def max_tokens(self) -> int:
        """A table of positions that has a row for padding counts them from the next one."""
        table = getattr(getattr(self.model.base_model, "embeddings", None), "position_embeddings", None)
        if isinstance(table, nn.Embedding) and table.padding_idx is not None:
            return table.num_embeddings - table.padding_idx - 1
        return self.architecture.max_tokens

    @property
    def last_layer(self) -> nn.Linear:
        """The linear layer that gives the logits."""
        found = [layer for layer in linear_layers(self.model).values() if isinstance(layer, nn.Linear)][-1]
        if found.out_features != self.classes:
            raise InputError(f"{type(self.model).__name__} does not end in a linear layer. Choose another model.")
        return found

    def set_head(self, parameters: Sequence[Tensor]) -> None:
        """Give the last layer this weight, and this bias if it has one. Their rows are the classes from then on."""
        layer = self.last_layer
        for parameter, values in zip(layer.parameters(), parameters, strict=True):
            parameter.data = values
        self.classes = layer.out_features = len(layer.weight)

    def batch(self, texts: Sequence[TokenIds]) -> Batch:
        packed = self.layout in (Layout.FIRST_TOKEN, Layout.PACKED)
        return Batch(texts, self.device, self._pad_id, packed)

    def by_length(self, texts: Sequence[TokenIds]) -> Iterator[tuple[list[int], Batch]]:
        """Batches for inference. Never for training, whose order is under study."""
        return self.batches(texts, sorted(range(len(texts)), key=lambda index: -len(texts[index])))

    def batches(self, texts: Sequence[TokenIds], order: Sequence[int]) -> Iterator[tuple[list[int], Batch]]:
        """The texts that `order` lists, in batches of bounded size, with the index of each text."""
        layout = self.layout
        most_rows = tokens_per_batch(self.device)
        chosen: list[int] = []
        tokens = 0
        longest = 0
        for index in order:
            size = len(texts[index])
            rows = max(longest, size) * (len(chosen) + 1) if layout is Layout.PADDED else tokens + size
            if chosen and (rows > most_rows or (layout is Layout.UNPADDED and size != longest)):
                yield chosen, self.batch([texts[i] for i in chosen])
                chosen = []
                tokens = 0
                longest = 0
            chosen.append(index)
            tokens += size
            longest = max(longest, size)
        if chosen:
            yield chosen, self.batch([texts[i] for i in chosen])

    def forward(
        self,
        batch: Batch,
        vectors: Tensor | None = None,
        *,
        drop: Drop | None = None,
        on_linear: Callable[[Step], object] | None = None,
        on_attention: Callable[[Attention], object] | None = None,
        whole_last_layer: bool = False,
    ) -> Tensor:
        """Logits of shape (texts, classes). `vectors`, of shape (rows, width), stand in for those of the tokens.

        The two callbacks get each linear layer's step and each layer's attention weights, from the lowest up.
        """
        narrows = self.layout is Layout.FIRST_TOKEN and not whole_last_layer
        narrow_at = self._attention_layers if narrows else None
        now = Pass(batch, self.architecture.width, drop, on_linear, on_attention, narrow_at)
        asks_model = on_attention is not None and not batch.packed
        options: dict[str, Any] = {"output_attentions": True} if asks_model else {}
        if batch.types is not None:
            options["token_type_ids"] = batch.types
        self.model.config._attn_implementation = (
            PACKED if batch.packed else "eager" if asks_model else self._usual_attention
        )
        with ExitStack() as undo:
            undo.enter_context(CURRENT.set(now))
            if vectors is not None:
                undo.enter_context(self.tokens.register_forward_hook(lambda _, __, own: vectors.view_as(own)))
            output = self.model(input_ids=batch.grid, attention_mask=batch.mask, **options)
        if batch.packed:
            self._attention_layers = now.attention_calls
        elif on_attention:
            for weights in getattr(output, "attentions", None) or ():
                on_attention([weights])
        return logits_in(output)
