import unicodedata

import pytest

from council_daemon.language.slugs import readable_slug, slug_of


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("Umzug nach Ko\u0308ln? 🎉", "umzug-nach-koln"),
        ("Rent at $1,200, or buy", "rent-at-1200-or-buy"),
        ("Rent at $1,200, or else buy", "rent-at-1200-or-else"),
        ("Rent at $1,200, or borrow", "rent-at-1200-or"),
        ("搬到北京", "ban-dao-bei-jing"),
        ("Продать дом", "prodat-dom"),
        ("Donaudampfschifffahrtsgesellschaft", "donaudampfschifffahr"),
        ("../..\\?", ""),
    ],
)
def test_a_slug_is_plain_and_ends_with_a_whole_word(text, slug):
    assert slug_of(text, 20) == slug


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("来年マンションを購入すべきでしょうか？", "来年-マンション-購入"),
        ("有料サービスかGmailか", "有料-sabisu-gmail"),
        ("我应该搬到北京吗？还是留下/等待", "我应该搬到北京吗-还是留下-等待"),
        ("Umzug nach Köln", "umzug-nach-koln"),
        ("京" * 30, "京" * 20),
    ],
)
def test_chinese_and_japanese_keep_their_script_in_a_name_that_macos_leaves_alone(text, slug):
    assert readable_slug(text, 20) == slug == unicodedata.normalize("NFD", slug)
