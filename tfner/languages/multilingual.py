"""One set of rules for text whose language is not known, with the habits of Europe's languages."""

from tfner.languages.plain import Plain, token_pattern
from tfner.text import markup
from tfner.text.layout import Layout
from tfner.text.rewriting import KEEP, Rewrite

# Those that a capital or a number often follows. Before lower case, no period ends a sentence.
_ABBREVIATIONS = """
    Abb Abs Abt Anm Art Aufl Bros Co Corp Dez Dir Doc Dra Eng Exmo Exma Fa Feb Fam Gebr Gov Hon Hrsg
    Jan Kap Messrs Mons Nov Okt Pág Rep Rev Sen Sept Srta Tel Univ Vol
    al apdo art av avv bd bl bzw ca cap cf dhr doc dott dr drs ds evtl fam geb gem gen ggf gl godz
    hab hr ing inkl inż jr kl kpt ks mevr mgr mjr mr mrs mw np nr núm on pag pág pl
    ppłk prof płk resp sig sog sr sra st str tel tj tzn tzv tzw ul vgl vol vs woj ww zgn św
    акад бул вул гр дер им кв корп напр обл ок пер пл пос пр проф просп св см ст стр тел тов ул
""".split()
_ELISIONS = """
    c d j l m n s t qu jusqu lorsqu puisqu quoiqu
    all coll dall dell nell sull un quell quest tutt anch com cos dov
""".split()
# Articles, pronouns and conjunctions: with a capital, they begin a sentence and no name.
_STARTERS = """
    The This That There He She It They We But However
    Der Die Das Dies Diese Dieser Ein Eine Er Sie Es Wir Ich Im Am Auch Aber Doch Nach Bei Mit Für
    Los Las Una Este Esta Pero Según Sin Por Para Les Une Il Ils Elle Nous Je Ce Cette Mais Dans
    Pour Selon Gli Questo Questa Nel Nella Non Ma Os Uma Ele Ela Mas Não Em Segundo Het Een Hij Zij
    Det Han Hon Hun Jag Jeg Vi Men To Nie Jest Jak Ale Po Na Он Она Они Это Мы Но По Как При
""".split()
# French puts a space before a closing guillemet. German opens a quotation with it, and has none.
_SPACED_GUILLEMET = Rewrite("([.!?…])([ \u00a0\u202f])(»(?:[ \r\n,.)]|$))", (KEEP, "", KEEP), "»")


def _any_of(words: list[str]) -> str:
    return f"(?:{'|'.join(words)})"


class Multilingual(Plain):
    name = "many languages"
    example = "Maria Okafor verließ Lissabon am 3. Oktober."
    layout = Layout(rewrites=(*markup.rewrites(), _SPACED_GUILLEMET))
    rules = Plain.rules._replace(
        token=token_pattern(
            rf"{_any_of(_ABBREVIATIONS)}\.|\p{{L}}\.",
            r"[0-9][0-9]?\.",  # an ordinal, as in "3. Oktober"
            f"(?i:{_any_of(_ELISIONS)})['\u2019]",
        ),
        starters=sorted(_STARTERS),
        final_abbreviation=r"(?:[0-9]+|\p{Ll})\.",
    )
