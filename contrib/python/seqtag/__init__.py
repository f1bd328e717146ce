"""Words, tags, entities and keywords of Chinese and English text, and models of your own.

The functions use the built-in models. A Tagger has the same ones as methods, for another model or a dictionary.
"""

from ._answers import Entity, Keyword, Reading, Token
from ._process import Error
from ._tagger import Tagger
from ._train import train

__all__ = [
    "Entity",
    "Error",
    "Keyword",
    "Reading",
    "Tagger",
    "Token",
    "entities",
    "keywords",
    "mask",
    "pipe",
    "segment",
    "tag",
    "train",
    "words",
]

_built_in = Tagger()
words = _built_in.words
segment = _built_in.segment
tag = _built_in.tag
entities = _built_in.entities
mask = _built_in.mask
keywords = _built_in.keywords
pipe = _built_in.pipe
