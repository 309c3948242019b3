"""Copies of Chinese sentences with the names that a newspaper of 1998 lacks."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from tfner.corpus.sentence import Sentence
from tfner.languages.chinese import fold
from zoo.english.name_lists import NameLists, read_rows
from zoo.splicing import joined, parts_of, rewritten

_TRADES = "科技 网络 信息技术 投资 贸易 电子 医药 物流 传媒 管理 置业 食品 能源 软件 实业".split()
_FORMS = (
    "{name}{trade}（{city}）有限公司",
    "{name}（{city}）{trade}有限公司",
    "{name}({city}){trade}有限责任公司",
    "{city}{name}{trade}（集团）股份有限公司",
    "{city}{name}{trade}有限公司",
)
_CITIES = "北京 上海 广州 深圳 杭州 成都 南京 武汉 天津 苏州 重庆 厦门 中国 香港".split()
_DOTS = "··•・."


def variants(
    sentences: Sequence[Sentence], folder: Path, latin: NameLists, rng: Random
) -> Iterator[Sentence]:
    """`folder` holds the lists of names. Some entities also stand alone, as on a line of a list."""
    rows = read_rows(folder / "brands-operators" / "names.tsv", "\t")
    own = (r for r in rows if r["language"].startswith("zh") and "brands/" in r["category"])
    brands = sorted({"".join(map(fold, row["name"])) for row in own if row["name"].isalnum()})
    short = [brand for brand in brands if len(brand) == 2]

    def company() -> str:
        name = rng.choice(short)[0] + rng.choice(short)[1]
        parts = {"name": name, "trade": rng.choice(_TRADES), "city": rng.choice(_CITIES)}
        return rng.choice(_FORMS).format(**parts)

    def rewrite(text: str, label: str) -> str:
        if label == "PER" and "·" in text:
            initial = f"·{latin.forename()[0]}·" if rng.random() < 0.2 else "·"
            return text.replace("·", initial, 1).replace("·", rng.choice(_DOTS))
        if not label or rng.random() < {"ORG": 0.3, "PER": 0.85, "LOC": 0.93}[label]:
            return text
        if label == "ORG":
            return rng.choice([company(), rng.choice(brands), latin.well_known_organization()])
        return latin.person() if label == "PER" else latin.place()

    for sentence in sentences:
        copy = rewritten(sentence, rewrite)
        if copy.text != sentence.text:
            yield copy
        names = [part for part in parts_of(copy) if part[1] and len(part[0]) > 1]
        if names and rng.random() < 0.3:
            yield joined([rng.choice(names)])
