"""Gives a new Twinet the table of a recipe's `phrase_vectors`."""

from msgspec import structs

from tfner.architectures.twinet.phrases import build_phrase_table
from tfner.errors import TfnerError
from tfner.languages import get_language
from tfner.storage.folder import Folder
from tfner.storage.tables import read_table
from tfner.train.data.vector_files import read_vectors
from tfner.train.recipes.preparation import Preparation, UntrainedModel


class TwinetPreparation(Preparation):
    def complete_new(self, draft: UntrainedModel) -> None:
        if not self.recipe.phrase_vectors:
            return
        path, resources = self.finder.find(self.recipe.phrase_vectors), draft.resources
        # Read as an undetermined language, whose rules keep words of any length.
        any_words = get_language("und")
        words = read_table(Folder(path)) if path.is_dir() else read_vectors(path, None, any_words)
        phrases = build_phrase_table(words, resources.table, resources.preprocessor.language.key)
        if not len(phrases.values):
            raise TfnerError(f"{path} has no word of two to four known characters")
        settings = structs.replace(resources.config.network, phrase_sizes=tuple(phrases.sizes))
        draft.resources = resources.with_config(network=settings)
        draft.origins.append(phrases._asdict())
        draft.initialize = lambda network: network.phrases.fill(phrases)
