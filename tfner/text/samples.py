"""Made-up sentences of our own, to check exports on and to remind a model of its old labels."""

from pathlib import Path

from tfner.text import tokenize


def sample_texts(language: str) -> list[str]:
    return Path(__file__).with_name(f"samples-{language}.txt").read_text("utf-8").splitlines()


def sample_tokens(language: str) -> list[list[str]]:
    texts = sample_texts(language)
    return [[text[start:end] for start, end in tokenize(text, language)] for text in texts]
