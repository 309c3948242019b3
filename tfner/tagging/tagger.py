"""The Tagger: from texts or tokens to Documents."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, overload

from tfner.architectures.prediction import Predictor
from tfner.errors import TfnerError
from tfner.pictures.verdicts import JudgedTree
from tfner.storage.config import ModelConfig
from tfner.tagging.document import Document
from tfner.tagging.finishing import Draft
from tfner.tagging.origin import Origin
from tfner.tagging.rules import RuleMatcher
from tfner.tagging.streaming import Piece, predict_stream
from tfner.text.spans import Offsets, join_tokens, widen

if TYPE_CHECKING:
    from nltk import Tree

_T = TypeVar("_T")
_SCRIPT_CHECKS = 20  # texts; a wrong model shows at once
_log = logging.getLogger(__name__)


class Setup(NamedTuple):
    """What `tfner.load` adds to a bare network."""

    uses_context: bool = False
    rules: RuleMatcher | None = None
    origin: Origin | None = None
    reopen: "Callable[[], Tagger] | None" = None  # it pickles, and gives an equal tagger


_BARE = Setup()


class Tagger:
    """Made by `tfner.load`. One tagger may be shared between threads, or pickled."""

    def __init__(
        self,
        config: ModelConfig[Any],
        predictor: Predictor,
        threads: int | None,
        model: Any,
        setup: Setup = _BARE,
    ) -> None:
        self._config = config
        self._language = config.text_rules
        self._predictor = predictor
        self._threads = threads
        self._model = model
        self._setup = setup
        self._scripts_to_check = _SCRIPT_CHECKS

    def __reduce__(self) -> tuple[Any, ...]:
        if not self._setup.reopen:
            raise TypeError("Only a tagger that tfner.load made can be pickled")
        return self._setup.reopen, ()

    @property
    def labels(self) -> tuple[str, ...]:
        """The model's, and then those that only the rules have."""
        ruled = self._setup.rules.labels if self._setup.rules else ()
        return tuple(dict.fromkeys((*self._config.labels, *ruled)))

    @property
    def language(self) -> str:
        return self._config.language

    @property
    def config(self) -> ModelConfig[Any]:
        """What the model's config.json says."""
        return self._config

    @property
    def model(self) -> Any:
        """The keras.Model, if the tagger was loaded with `backend="keras"`."""
        if self._model is None:
            raise AttributeError('The Keras model needs tfner.load(name, backend="keras")')
        return self._model

    def __repr__(self) -> str:
        return (
            f"<Tagger {self._config.architecture.name}, {self.language}, {len(self.labels)} labels>"
        )

    def __call__(self, text: str) -> Document:
        (document,) = self._documents(self._text_pieces([_checked_text(text)]))
        return document

    @overload
    def pipe(
        self, texts: Iterable[str], *, as_tuples: Literal[False] = False
    ) -> Iterator[Document]: ...

    @overload
    def pipe(
        self, texts: Iterable[tuple[str, _T]], *, as_tuples: Literal[True]
    ) -> Iterator[tuple[Document, _T]]: ...

    def pipe(self, texts: Iterable[Any], *, as_tuples: bool = False) -> Iterator[Any]:
        """One Document for each text, in order. It reads ahead by up to 60,000 tokens.

        With `as_tuples`, it takes (text, anything) and gives (Document, anything).
        """
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise TypeError("pipe takes an iterable of strings. For one string, call tagger(text)")
        if not as_tuples:
            return self._documents(self._text_pieces(texts))
        waiting: deque[Any] = deque()
        documents = self._documents(self._text_pieces(_first_of_pairs(texts, waiting)))
        return ((document, waiting.popleft()) for document in documents)

    def explain(self, text: str) -> Document:
        """As calling the tagger, but the Document also draws each tree with its nodes' verdicts."""
        pieces = self._text_pieces([_checked_text(text)])
        (document,) = self._documents(pieces, predictor=self._predictor.explaining())
        return document

    def tag_tokens(
        self, sentences: Iterable[Sequence[str]], trees: "Iterable[Tree | None] | None" = None
    ) -> list[Document]:
        """One Document for each sentence, over its tokens joined by a space (Chinese: nothing).

        BRNN-CNN uses the nltk `trees`, and parses any sentence whose tree is None.
        """
        sentences = _checked_sentences(sentences)
        if trees is None:
            self._predictor.check_reads_text()
        given = [None] * len(sentences) if trees is None else list(trees)
        if hasattr(trees, "label") or not all(t is None or hasattr(t, "label") for t in given):
            raise TypeError("trees must be a list with an nltk.Tree, or None, for each sentence")
        if len(given) != len(sentences):
            raise TfnerError(f"There are {len(sentences)} sentences but {len(given)} trees")
        joined = [join_tokens(tokens, self._language.separator) for tokens in sentences]
        pieces = (
            piece
            for number, ((text, offsets), tree) in enumerate(zip(joined, given, strict=True))
            for piece in self._token_pieces(number, text, offsets, tree)
        )
        return list(self._documents(pieces, caller_tokens=(offsets for _, offsets in joined)))

    def _check_script(self, text: str) -> None:
        if self._scripts_to_check <= 0:
            return
        self._scripts_to_check -= 1
        if script := self._language.foreign_script(text):
            self._scripts_to_check = 0
            _log.warning(
                "This text is in %s script, which does not look like the model's language, %s",
                script,
                self._language.name,
            )

    def _text_pieces(self, texts: Iterable[str]) -> Iterator[Piece]:
        self._predictor.check_reads_text()
        for number, text in enumerate(texts):
            if not isinstance(text, str):
                raise TypeError(
                    f"pipe takes strings, but item {number} is a {type(text).__name__}. "
                    "For (text, anything), pass as_tuples=True. "
                    "For lists of tokens, call tagger.tag_tokens(sentences)"
                )
            self._check_script(text)
            for words, offsets in self._language.read(text):
                yield Piece(text, offsets, words=words)
            yield Piece(text, [])

    def _token_pieces(
        self, number: int, text: str, offsets: list[Offsets], tree: "Tree | None"
    ) -> Iterator[Piece]:
        self._check_script(text)
        binary = self._predictor.read_tree(tree) if offsets and tree is not None else None
        if not self._language.separator:
            offsets = self._language.tokenize(text)
        elif not binary:
            offsets = [(start, end) for start, end in offsets if text[start:end].strip()]
        elif binary[0].end != len(offsets):
            raise TfnerError(
                f"Sentence {number} has {len(offsets)} tokens, "
                f"but its tree has {binary[0].end} leaves"
            )
        if offsets:
            yield Piece(text, offsets, binary)
        yield Piece(text, [])

    def _documents(
        self,
        pieces: Iterable[Piece],
        *,
        caller_tokens: Iterator[list[Offsets]] | None = None,
        predictor: Predictor | None = None,
    ) -> Iterator[Document]:
        uses_context = self._setup.uses_context and not caller_tokens
        draft = Draft(uses_context)
        trees: list[JudgedTree] = []
        for piece, prediction in predict_stream(
            predictor or self._predictor, pieces, self._threads
        ):
            if piece.offsets:
                draft.add_sentence(piece.offsets, prediction.spans, prediction.scores)
                if prediction.explanation:
                    written = [piece.text[start:end] for start, end in piece.offsets]
                    trees.append(prediction.explanation._replace(words=written))
                continue
            if not self._language.separator:
                # The model reads characters, but an entity holds whole words.
                unbreakable = self._language.unbreakable_words
                words = next(caller_tokens) if caller_tokens else unbreakable(piece.text)
                draft.spans = widen(draft.spans, words)
            entities = draft.finish(piece.text, self._setup.rules)
            yield Document(piece.text, entities, self.language, tuple(trees), self._config.schema)
            draft, trees = Draft(uses_context), []


def _first_of_pairs(pairs: Iterable[Any], seconds: deque[Any]) -> Iterator[str]:
    for number, pair in enumerate(pairs):
        if isinstance(pair, str | bytes) or not isinstance(pair, Sequence) or len(pair) != 2:
            raise TypeError(f"as_tuples takes (text, anything), but item {number} is {pair!r:.60}")
        seconds.append(pair[1])
        yield pair[0]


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
