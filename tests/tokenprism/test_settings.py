import pytest

from tokenprism.settings import Settings


@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings(algorithms=()),
        Settings("python", ("bpe", "word"), 300, "gpt4", "right3", False, True, 2, "ratio"),
    ],
)
def test_settings_survive_a_link(settings):
    assert Settings.from_query(settings.to_query()) == (settings, [])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("corpus", "../x"),
        ("algorithms", "bpe,x"),
        ("vocab_size", "200001"),
        ("vocab_size", "²"),
        ("nfc", "2"),
        ("pretrained", "/etc/hosts"),
    ],
)
def test_an_invalid_value_is_named_and_the_rest_is_used(name, value):
    settings, (problem,) = Settings.from_query({name: value, "lowercase": "true", "other": "x"})
    assert settings == Settings(lowercase=True)
    assert name in problem
