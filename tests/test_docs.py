import ast
from pathlib import Path

import pytest
import regex

ROOT = Path(__file__).resolve().parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/tokenizers.md"])
def test_the_python_example_gives_what_its_comments_show(page):
    (example,) = regex.findall(
        r"(?s)```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8")
    )
    names = {}
    exec(example, names)
    shown = regex.findall(r"(?m)^(.+)  # (['\[].*)$", example)
    assert shown
    for expression, value in shown:
        assert eval(expression, names) == ast.literal_eval(value)
