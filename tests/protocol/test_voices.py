import pytest

from council_daemon.protocol.debate.voices import split


@pytest.mark.parametrize(
    ("stances", "vendors", "expected"),
    [
        ("AABB", "xxxx", "one source"),
        ("AAAA", "xxyy", "none"),
        ("AAB", "xyz", "unclear"),
        ("AABB", "xxyy", "sources"),
        ("AAAAABBBBA", "xxxxxyyyyy", "sources"),  # Within, 16 pairs of 20 agree; between, 5 of 25.
        ("ABAB", "xxyy", "personas"),
        ("AAAAAAAAAB", "xxxxxyyyyy", "personas"),
    ],
)
def test_a_split_follows_vendors_only_if_sharing_one_makes_agreement_far_likelier(stances, vendors, expected):
    assert split(dict(enumerate(stances)), dict(enumerate(vendors))) == expected
