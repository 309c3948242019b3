"""The Tagger: from texts or tokens to Documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from tfner.errors import TfnerError
from tfner.storage.config import ModelConfig
from tfner.tagging.choosing import Models
from tfner.tagging.document import Document
from tfner.tagging.finishing import Draft
from tfner.tagging.rules import RuleMatcher
from tfner.tagging.streaming import Piece, predict_stream
from tfner.text.spans import join_tokens

if TYPE_CHECKING:
    from nltk import Tree

_T = TypeVar("_T")
_OnError = Callable[[TfnerError, Any], object]


class Tagger:
    """Made by `tfner.load`. One tagger may be shared between threads, or pickled.

    If it picks a model for each document, `language`, `config` and `model` are the English one's.
    """

    def __init__(
        self,
        models: Models,
        threads: int | None,
        uses_context: bool,
        rules: RuleMatcher | None,
        reopen: "Callable[[], Tagger]",  # it pickles, and gives an equal tagger
    ) -> None:
        self._models = models
        self._threads = threads
        self._uses_context = uses_context
        self._rules = rules
        self._reopen = reopen

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reopen, ()

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The models', and then those that only the rules have."""
        ruled = self._rules.labels if self._rules else ()
        return tuple(dict.fromkeys((*self._models.labels, *ruled)))

    @property
    def language(self) -> str:
        return self.config.language

    @property
    def config(self) -> ModelConfig[Any]:
        """What the model's config.json says."""
        return self._models.main.config

    def config_of(self, document: Document) -> ModelConfig[Any]:
        """That of the model which this tagger picks for the document's language."""
        return self._models.config_for(document.language)

    @property
    def model(self) -> Any:
        """The keras.Model, if the tagger was loaded with `backend="keras"`."""
        if self._models.main.keras is None:
            raise AttributeError('The Keras model needs tfner.load(name, backend="keras")')
        return self._models.main.keras

    def __repr__(self) -> str:
        return f"<Tagger {self._models}, {len(self.labels)} labels>"

    def __call__(self, text: str) -> Document:
        (document,) = self.pipe([_checked_text(text)])
        return document

    @overload
    def pipe(
        self,
        texts: Iterable[str],
        *,
        as_tuples: Literal[False] = False,
        on_error: _OnError | None = None,
    ) -> Iterator[Document]: ...

    @overload
    def pipe(
        self,
        texts: Iterable[tuple[str, _T]],
        *,
        as_tuples: Literal[True],
        on_error: _OnError | None = None,
    ) -> Iterator[tuple[Document, _T]]: ...

    def pipe(
        self, texts: Iterable[Any], *, as_tuples: bool = False, on_error: _OnError | None = None
    ) -> Iterator[Any]:
        """One Document for each text, in order. It reads ahead by up to 60,000 tokens.

        With `as_tuples`, it takes (text, anything) and gives (Document, anything).
        With `on_error`, a text whose model is not installed is left out, and `on_error` is called
        with the error and that item.
        """
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise TypeError("pipe takes an iterable of strings. For one string, call tagger(text)")
        results = self._results(map(_text_pieces, self._drafts(texts, as_tuples, on_error)))
        return results if as_tuples else (document for document, _ in results)

    def explain(self, text: str) -> Document:
        """As calling the tagger, but the Document also draws each tree with its nodes' verdicts."""
        model, language = self._models.for_trees().choose(_checked_text(text))
        model = replace(model, predictor=model.predictor.explaining())
        draft = Draft(text, model, language, self._uses_context)
        ((document, _),) = self._results([_text_pieces(draft)])
        return document

    def tag_tokens(
        self, sentences: Iterable[Sequence[str]], trees: "Iterable[Tree | None] | None" = None
    ) -> list[Document]:
        """One Document for each sentence, over its tokens joined by a space (Chinese: nothing).

        BRNN-CNN uses the nltk `trees`, and parses any sentence whose tree is None.
        """
        sentences = _checked_sentences(sentences)
        if trees is None:
            self._models.main.predictor.check_reads_text()
        given = [None] * len(sentences) if trees is None else list(trees)
        if hasattr(trees, "label") or not all(t is None or hasattr(t, "label") for t in given):
            raise TypeError("trees must be a list with an nltk.Tree, or None, for each sentence")
        if len(given) != len(sentences):
            raise TfnerError(f"There are {len(sentences)} sentences but {len(given)} trees")
        models = self._models if trees is None else self._models.for_trees()
        pieces = (
            _token_pieces(models, number, tokens, tree)
            for number, (tokens, tree) in enumerate(zip(sentences, given, strict=True))
        )
        return [document for document, _ in self._results(pieces)]

    def _drafts(
        self, items: Iterable[Any], as_tuples: bool, on_error: _OnError | None
    ) -> Iterator[Draft]:
        for number, item in enumerate(items):
            text, companion = _checked_pair(number, item) if as_tuples else (item, None)
            if not isinstance(text, str):
                raise TypeError(
                    f"pipe takes strings, but item {number} is a {type(text).__name__}. "
                    "For (text, anything), pass as_tuples=True. "
                    "For lists of tokens, call tagger.tag_tokens(sentences)"
                )
            try:
                model, language = self._models.choose(text)
            except TfnerError as error:
                if not on_error:
                    raise
                on_error(error, item)
            else:
                yield Draft(text, model, language, self._uses_context, companion=companion)

    def _results(self, documents: Iterable[Iterator[Piece]]) -> Iterator[tuple[Document, Any]]:
        pieces = (piece for own in documents for piece in own)
        for (draft, offsets, *_), prediction in predict_stream(pieces, self._threads):
            if offsets:
                draft.add_sentence(offsets, prediction)
            else:
                yield draft.finish(self._rules, self.labels), draft.companion


def _text_pieces(draft: Draft) -> Iterator[Piece]:
    draft.model.predictor.check_reads_text()
    for words, offsets in draft.model.config.text_rules.read(draft.text):
        yield Piece(draft, offsets, words)
    yield Piece(draft, [], [])


def _token_pieces(
    models: Models, number: int, tokens: Sequence[str], tree: "Tree | None"
) -> Iterator[Piece]:
    model, language = models.choose(" ".join(tokens))
    text, offsets = join_tokens(tokens, model.config.text_rules.separator)
    draft = Draft(text, model, language, uses_context=False, caller_tokens=offsets)
    binary = model.predictor.read_tree(tree) if offsets and tree is not None else None
    if not model.config.text_rules.separator:
        offsets = model.config.text_rules.tokenize(text)
    elif not binary:
        offsets = [(start, end) for start, end in offsets if text[start:end].strip()]
    elif binary[0].end != len(offsets):
        raise TfnerError(
            f"Sentence {number} has {len(offsets)} tokens, but its tree has {binary[0].end} leaves"
        )
    if offsets:
        yield Piece(draft, offsets, [text[start:end] for start, end in offsets], binary)
    yield Piece(draft, [], [])


def _checked_pair(number: int, pair: Any) -> Sequence[Any]:
    if isinstance(pair, str | bytes) or not isinstance(pair, Sequence) or len(pair) != 2:
        raise TypeError(f"as_tuples takes (text, anything), but item {number} is {pair!r:.60}")
    return pair


def _checked_text(text: Any) -> str:
    if isinstance(text, str):
        return text
    raise TypeError(
        f"tagger(text) takes one str, not {type(text).__name__}. Use tagger.pipe(texts) for many, "
        "tagger.tag_tokens(sentences) for lists of tokens, and .decode() on bytes"
    )


def _checked_sentences(sentences: Any) -> list[Sequence[str]]:
    def is_listed(value: Any) -> bool:
        return isinstance(value, Iterable) and not isinstance(value, str | bytes)

    if is_listed(sentences):
        lists: list[Any] = [list(tokens) if is_listed(tokens) else [None] for tokens in sentences]
        if all(isinstance(token, str) for tokens in lists for token in tokens):
            return lists
    raise TypeError(
        'tag_tokens takes a list of sentences, each a list of strings: [["Maria", "left"]]. '
        "For raw text, call tagger(text)"
    )
