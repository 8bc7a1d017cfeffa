"""The screens, in the order of the navigation."""

from typing import NamedTuple


class Screen(NamedTuple):
    title: str
    group: str
    script: str
    always_trains: bool = False
    """Whether it trains tokenizers even when no algorithm is selected."""


SCREENS = {
    "overview": Screen("Overview", "Compare", "streamlit_app.py"),
    "corpus": Screen("Corpus", "Compare", "pages/corpus.py"),
    "oov": Screen("OOV rate", "Compare", "pages/oov.py"),
    "fertility": Screen("Fertility", "Compare", "pages/fertility.py"),
    "tax": Screen("Token tax", "Compare", "pages/tax.py"),
    "digits": Screen("Digits", "Compare", "pages/digits.py"),
    "playground": Screen("Playground", "Explain", "pages/playground.py"),
    "pipeline": Screen("Pipeline", "Explain", "pages/pipeline.py"),
    "training": Screen("Training", "Explain", "pages/training.py", always_trains=True),
    "vocabulary": Screen("Vocabulary", "Explain", "pages/vocabulary.py"),
    "vectors": Screen("Token vectors", "Explain", "pages/vectors.py"),
    "softmax": Screen("Masked softmax", "Explain", "pages/softmax.py"),
    "size": Screen("Vocabulary size", "Decide", "pages/size.py"),
    "cost": Screen("Cost", "Decide", "pages/cost.py"),
    "remedies": Screen("Remedies", "Decide", "pages/remedies.py", always_trains=True),
}
