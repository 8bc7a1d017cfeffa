"""Texts to teach from. They are model-written."""

from typing import NamedTuple


class Lesson(NamedTuple):
    """A training text small enough to follow by hand, and a word to try afterwards."""

    label: str
    text: str
    word: str


LESSONS = {
    "symbols": Lesson("A B D C A B E C A B, as one run", "ABDCABECAB", "CABAB"),
    "renew": Lesson("set new new renew reset renew", "set new new renew reset renew", " renews"),
    "lower": Lesson("low new newer", "low new newer", "lower"),
}

SAMPLES = {
    "english": ("English", "The unbelievably naïve tokenizer charged $1,284,500 for 2025 cafés 🦜"),
    "scripts": (
        "Five scripts and emoji",
        "Read a book.\nकिताब पढ़ो।\nاقرأ كتابًا.\nอ่านหนังสือเล่มนี้\n请读这本书。\n👩🏽‍🏫 📚 🇰🇪",
    ),
    "hindi": ("Hindi", "विद्यार्थी पुस्तकालय में किताबें पढ़ रहे हैं।"),
    "arabic": ("Arabic", "يقرأ الطلاب 12 كتابًا في المكتبة كل عام."),
    "thai": ("Thai", "นักเรียนกำลังอ่านหนังสือที่ห้องสมุด"),
    "chinese": ("Chinese", "学生们正在图书馆里看书。"),
    "code": (
        "Code and white space",
        "def area(r):\n\tif r < 0:\n        return None  # no  circle",
    ),
    "numbers": ("Numbers", "On 2025-03-14, pi was 3.14159265 and 1234567 + 19850 = 1,254,417."),
}
"""Texts to cut, each with its label."""
