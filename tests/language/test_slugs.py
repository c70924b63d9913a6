import pytest

from council_daemon.language.slugs import slug_of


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
