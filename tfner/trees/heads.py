"""Collins' (1999) head rules, with the three departures of BRNN-CNN's authors.

A possessive's head is the word before its 's, an apposition's or a coordination's is its first
noun phrase, and NML counts as NP.
"""

from collections.abc import Sequence

# Parent: the side to search from, and the child labels in order of preference.
_RULES = {
    "ADJP": ("left", "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
    "ADVP": ("right", "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
    "CONJP": ("right", "CC RB IN"),
    "FRAG": ("right", ""),
    "LST": ("right", "LS :"),
    "NAC": ("left", "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
    "PP": ("right", "IN TO VBG VBN RP FW"),
    "PRT": ("right", "RP"),
    "QP": ("left", "$ IN NNS NN JJ RB DT CD NCD QP JJR JJS"),
    "RRC": ("right", "VP NP ADVP ADJP PP"),
    "S": ("left", "TO IN VP S SBAR ADJP UCP NP"),
    "SBAR": ("left", "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
    "SBARQ": ("left", "SQ S SINV SBARQ FRAG"),
    "SINV": ("left", "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
    "SQ": ("left", "VBZ VBD VBP VB MD VP SQ"),
    "UCP": ("right", ""),
    "VP": ("left", "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP"),
    "WHADJP": ("left", "CC WRB JJ ADJP"),
    "WHADVP": ("right", "CC WRB"),
    "WHNP": ("left", "WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": ("right", "IN TO FW"),
    # The Chinese Treebank's own phrases are head-final.
    **dict.fromkeys(("IP", "CP", "DNP", "DVP", "LCP", "CLP"), ("right", "")),
}
_SEARCHES = {
    parent: (side, [(side, {label}) for label in labels.split()])
    for parent, (side, labels) in _RULES.items()
}
_SEARCHES["NP"] = _SEARCHES["NX"] = (
    "right",
    [
        ("right", {"NN", "NNP", "NNPS", "NNS", "NX", "JJR", "NR", "NT"}),
        ("left", {"NP"}),
        ("right", {"$", "ADJP", "PRN"}),
        ("right", {"CD"}),
        ("right", {"JJ", "JJS", "RB", "QP"}),
    ],
)


def find_head(parent: str, children: Sequence[str]) -> int:
    """The position of the head among the children, given their labels."""
    parent, *labels = ("NP" if label == "NML" else label for label in (parent, *children))
    last = len(labels) - 1
    if parent == "NP" and last > 0 and labels[last] == "POS":
        return last - 1
    default_side, searches = _SEARCHES.get(parent, ("left", []))
    head = 0 if default_side == "left" else last
    for side, wanted in searches:
        found = [position for position, label in enumerate(labels) if label in wanted]
        if found:
            head = found[0 if side == "left" else -1]
            break
    # Collins' rule for coordination: the head moves to the conjunct before the conjunction.
    if head >= 2 and labels[head - 1] == "CC":
        return head - 2
    return head
