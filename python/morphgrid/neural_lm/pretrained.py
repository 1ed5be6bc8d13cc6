"""Scoring sentences with a pretrained causal LM of the transformers library."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from morphgrid.errors import UserError
from morphgrid.neural import compute
from morphgrid.neural.encoders import load_model
from morphgrid.neural.prefix_tree import Tree, log_probabilities
from morphgrid.neural.pretrained import read_config
from morphgrid.neural_lm.long_sentences import LONGEST, scored_in_pieces
from morphgrid.neural_lm.model_folder import check_folder

_TREE_NODES = 256
"""The size of a prefix tree. It is small because each node gets a row of logits for the whole vocabulary."""
_PROBES = "one two three four five", "one two six seven", "one eight three nine ten", "six four two"


class CausalLm:
    """A pretrained causal LM that scores sentences.

    With `punctuate`, a sentence gets a capital and a full stop. Otherwise the end-of-text token ends it.
    """

    def __init__(self, folder: Path, name: str, punctuate: bool) -> None:
        from transformers import AutoTokenizer
        from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

        config = read_config(folder)
        if (kind := config.get("model_type")) not in MODEL_FOR_CAUSAL_LM_MAPPING_NAMES:
            raise UserError(
                f"{name} is of the type {kind}, which transformers does not know as a causal LM. "
                "A model's own code is never run."
            )
        check_folder(folder, name)
        # The logits of a model that was not trained in bfloat16, such as GPT-2, are too large for it.
        is_half = "bfloat16" in (config.get("dtype"), config.get("torch_dtype"))
        self._dtype = compute.precision() if is_half else torch.float32
        try:
            self._model = load_model(folder, "AutoModelForCausalLM", self._dtype)
            self._tokenizer = AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False, local_files_only=True, split_special_tokens=True
            )
        except (OSError, ValueError, KeyError, RuntimeError, ImportError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise UserError(f"{name} cannot be loaded ({cause}).") from error
        start, end = self._tokenizer.bos_token_id, self._tokenizer.eos_token_id
        if end is None and (start is None or not punctuate):
            raise UserError(f"The tokenizer of {name} has no end-of-text token, to frame a sentence with.")
        if len(self._tokenizer) > self._model.get_input_embeddings().num_embeddings:
            raise UserError(f"The tokenizer of {name} has more tokens than the model. Is it another model's?")
        self._start, self._end = end if start is None else start, [] if punctuate else [end]
        self._punctuate = punctuate
        self._longest = min(LONGEST, getattr(self._model.config, "max_position_embeddings", None) or LONGEST)
        self._tolerance = 0.01 if self._dtype == torch.float32 else 0.3
        probes = self.tokens([probe.split() for probe in _PROBES])
        if self._looks_ahead(probes[0]):
            raise UserError(f"{name} sees the words that follow, as BERT does. Give a causal LM.")
        self.takes_trees = self._takes_trees(probes)

    def tokens(self, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        """Return the tokens that are scored for each sentence of words."""
        texts = [" ".join(words) for words in sentences]
        if self._punctuate:
            texts = [f"{text[:1].upper()}{text[1:]}." for text in texts]
        found = self._tokenizer(texts, add_special_tokens=False)["input_ids"] if texts else []
        return [ids + self._end for ids in found]

    def unknown(self, tokens: Sequence[int]) -> int:
        """Count the tokens that stand for text that the tokenizer cannot write."""
        return tokens[: len(tokens) - len(self._end)].count(self._tokenizer.unk_token_id)

    def scores(self, sentences: Sequence[Sequence[int]]) -> list[float]:
        """Return the natural log probability of each sentence of tokens. One too long is read in pieces."""
        return self._scores(sentences, self._as_trees if self.takes_trees else self._one_by_one)

    def _scores(
        self, sentences: Sequence[Sequence[int]], score: Callable[[list[list[int]]], list[float]]
    ) -> list[float]:
        return scored_in_pieces(sentences, self._start, score, self._longest)

    def _as_trees(self, sequences: list[list[int]]) -> list[float]:
        nodes = min(_TREE_NODES, self._longest)
        return log_probabilities(sequences, self._tree_logits, lambda rows: rows, max_nodes=nodes)

    def _one_by_one(self, sequences: list[list[int]]) -> list[float]:
        return [
            log_probabilities([sequence], lambda chain: self._logits(chain.tokens), lambda rows: rows)[0]
            for sequence in sequences
        ]

    def _tree_logits(self, tree: Tree) -> Tensor:
        positions = torch.tensor([tree.positions])
        return self._logits(tree.tokens, position_ids=positions, attention_mask=tree.bias(self._dtype))

    @torch.inference_mode()
    def _logits(self, tokens: Sequence[int], **inputs: Tensor) -> Tensor:
        inputs["input_ids"] = torch.tensor([tokens])
        placed = {name: value.to(compute.device()) for name, value in inputs.items()}
        logits: Tensor = self._model(**placed, use_cache=False).logits[0]
        return logits

    def _looks_ahead(self, tokens: Sequence[int]) -> bool:
        first, second = (
            self._logits([self._start, *rest])[0] for rest in (tokens, [self._start] * len(tokens))
        )
        return not torch.allclose(first, second, atol=self._tolerance / 10)

    def _takes_trees(self, probes: Sequence[Sequence[int]]) -> bool:
        """Return whether the model scores a prefix tree as it scores separate sentences.

        Recurrent models, and those with ALiBi, refuse or ignore the tree's mask and positions.
        """
        try:
            together = self._scores(probes, self._as_trees)
        except (TypeError, ValueError, RuntimeError, IndexError):
            return False
        alone = self._scores(probes, self._one_by_one)
        return bool(np.allclose(together, alone, rtol=0, atol=self._tolerance))
