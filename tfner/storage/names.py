"""What the files of a model folder are called."""

WORDS, VECTORS, SCALES = TABLE = ("words.txt", "vectors.npy", "scales.npy")
NEW_WORDS = "new-words.json"
PARSER_TABLE = "parser-vectors"
LEXICONS = "lexicons.json"
RULES = "rules.json"
NODES = "nodes"  # the stem of the graph that lies between a parser and a tree network
SINGLE_GRAPH = "tokens-to-tags.onnx"
SAVED_MODEL = "saved_model.pb"
CARD, LICENSE, RECIPE = FOR_PEOPLE = ("README.md", "LICENSE.md", "recipe.toml")
LOGS = "logs"

# Format 1 has no list of its files. These are all that it can hold but a card, a recipe and logs.
FORMAT_1 = (
    *("config.json", "tagger.onnx", "tagger.npz", "parser.onnx", "parser.npz"),
    *TABLE,
    *(f"{PARSER_TABLE}/{name}" for name in TABLE),
    *(NEW_WORDS, LEXICONS, RULES, SINGLE_GRAPH, SAVED_MODEL, "fingerprint.pb"),
    *("variables/variables.index", "variables/variables.data-00000-of-00001"),
)


def is_needed(name: str) -> bool:
    """Whether tagging or training may read this file. None that they read is code or a pickle."""
    is_data = name.endswith((".json", ".txt", ".npy", ".npz", ".onnx"))
    return is_data and name not in (RULES, SINGLE_GRAPH)
