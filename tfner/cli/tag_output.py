"""The formats that `tfner tag` prints."""

import json
import re
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass

from tfner import pictures
from tfner.corpus.formats import columns
from tfner.evaluation import entity_spans
from tfner.languages import get_language
from tfner.tagging.document import Document
from tfner.tagging.tagger import Tagger
from tfner.text.characters import TERMINAL_CONTROLS
from tfner.text.spans import to_tokens

# JSON allows these bare, but terminals act on them, and many readers of lines split at them.
_escape_in_json = re.compile(f"[{TERMINAL_CONTROLS}\u2028\u2029]").sub


@dataclass(frozen=True)
class Job:
    """What a writer is told of the run."""

    model: str  # as the user named it
    tagger: Tagger


class Writer(ABC):
    def __init__(self, job: Job) -> None:
        self.job = job

    @abstractmethod
    def write(self, document: Document, name: str) -> None:
        """`name` is the file's name, or the row's id or number."""

    def finish(self) -> None:  # noqa: B027
        """Called only if every document was written."""


class TextWriter(Writer):
    def write(self, document: Document, name: str) -> None:
        document.show()


class JsonLinesWriter(Writer):
    def write(self, document: Document, name: str) -> None:
        line = json.dumps(document.to_dict(), ensure_ascii=False)
        print(_escape_in_json(lambda found: f"\\u{ord(found[0]):04x}", line))


class ConllWriter(Writer):
    def write(self, document: Document, name: str) -> None:
        pending = entity_spans(document)[::-1]
        for offsets in get_language(self.job.tagger.language).split_sentences(document.text):
            own = []
            while pending and pending[-1].start < offsets[-1][1]:
                own.append(pending.pop())
            words = [document.text[start:end] for start, end in offsets]
            print(columns.format_sentence(words, to_tokens(own, offsets)))


class HtmlWriter(Writer):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        sys.stdout.write(pictures.PAGE_START)

    def write(self, document: Document, name: str) -> None:
        sys.stdout.write(document._repr_html_())

    def finish(self) -> None:
        sys.stdout.write(pictures.PAGE_END)


WRITERS: dict[str, type[Writer]] = {
    "text": TextWriter,
    "jsonl": JsonLinesWriter,
    "conll": ConllWriter,
    "html": HtmlWriter,
}
