"""A comma inside an item does not end it, however the list is typed."""

import pytest

from council_daemon.protocol.opening.lists import options_of
from council_daemon.vault.intake.requests import parse_request


def read(name, typed):
    return parse_request(f"---\ntype: council-request\n{name}: {typed}\n---\nWhich?\n").options()[name]


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        ("Rent at $1,200, Buy", ("Rent at $1,200", "Buy")),
        ("[Rent at $1,200, Buy at $1,250,000]", ("Rent at $1,200", "Buy at $1,250,000")),
        ("[Café für 3,50 €,Tee]", ("Café für 3,50 €", "Tee")),
        ("Rent (cheap, small), Buy", ("Rent (cheap, small)", "Buy")),
        ("[Rent (cheap, small), Buy]", ("Rent (cheap, small)", "Buy")),
        ("Say “no, thanks”, Accept", ("Say “no, thanks”", "Accept")),
        ("Sell on March 3, 2027, Keep", ("Sell on March 3, 2027", "Keep")),
        ("Portland, Oregon; Austin, Texas", ("Portland, Oregon", "Austin, Texas")),
        ("Rent, Buy, or Wait", ("Rent", "Buy", "Wait")),
        ("Rent, Buy or Wait", ("Rent", "Buy", "Wait")),
        ("Rent at $1,200 or buy", ("Rent at $1,200", "buy")),
        ("Mieten, kaufen oder warten", ("Mieten", "kaufen", "warten")),
        ("Louer, acheter, ou attendre", ("Louer", "acheter", "attendre")),
        ("借りる、買うまたは待つ", ("借りる", "買う", "待つ")),
        ("Keep, Sell for 900 or more", ("Keep", "Sell for 900 or more")),
        ("Stay, Move to Leeds or York", ("Stay", "Move to Leeds or York")),
        ("Stay, move to Leeds or quit", ("Stay", "move to Leeds", "quit")),
        ("Stay, Move (Leeds or York)", ("Stay", "Move (Leeds or York)")),
        ("Stay, or move to Leeds or York", ("Stay", "move to Leeds or York")),
        ("Stay; Move to Leeds or York", ("Stay", "Move to Leeds or York")),
        ("借りる、買う", ("借りる", "買う")),
        ("月1，200円、買う", ("月1，200円", "買う")),
        ("Say 'no, thanks', Don't, Ann's way", ("Say 'no, thanks'", "Don't", "Ann's way")),
        ("100,200,300", ("100", "200", "300")),
        ("[100,200]", ("100", "200")),
        ("[1,200, 1,500]", ("1,200", "1,500")),
        ("[Offer 350, 400]", ("Offer 350", "400")),
        ('["1","2", "3"]', ("1", "2", "3")),
        ("\n  - Rent, then buy\n  - Buy", ("Rent, then buy", "Buy")),
    ],
)
def test_options(typed, options):
    assert read("options", typed) == options


@pytest.mark.parametrize(("language", "count"), [("es", 3), ("pt", 2)])
def test_o_parts_options_in_spanish_and_not_in_portuguese(language, count):
    assert len(options_of("Esperar, vender o carro", language)) == count


@pytest.mark.parametrize("typed", ["rent under $1,200, commute", "[rent under $1,200, commute]"])
def test_criteria(typed):
    assert [each.name for each in read("criteria", typed)] == ["rent under $1,200", "commute"]


@pytest.mark.parametrize("typed", ["holt, vale", "holt; vale", "[holt,vale]", "holt，vale"])
def test_cast(typed):
    assert read("cast", typed) == ("holt", "vale")
