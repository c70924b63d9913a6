"""Ten kinds of decision. Each is worded by the template of its name in `templates/notes/`.

The writer of a note has worked out one `figure` from its facts. A slip is a wrong value for that figure.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Draw:
    """One decision of a kind, with its numbers filled in."""

    options: tuple[str, str, str]
    """The bold course, the cautious one, and one between them."""
    facts: dict[str, float]
    figure: float
    slips: tuple[float, ...]
    """What the usual mistakes would make of the figure."""
    worth: Callable[[float], tuple[float, float, float]]
    """Each option's worth in dollars, given the figure. A cost is negative."""


def _between(lot: Random, low: int, high: int, step: int = 1) -> int:
    return lot.randrange(low, high + 1, step)


def heating(lot: Random) -> Draw:
    kwh, cents, standing = _between(lot, 9000, 22000, 500), _between(lot, 7, 13), _between(lot, 20, 45)
    pump, power = _between(lot, 5000, 12000, 100), _between(lot, 600, 1300, 10)
    boiler, saved, years = _between(lot, 2500, 4500, 100), _between(lot, 8, 15), _between(lot, 6, 12)
    gas = kwh * cents / 100
    return Draw(
        ("Fit a heat pump", "Keep the old boiler", "Fit a new boiler"),
        dict(kwh=kwh, cents=cents, standing=standing, pump=pump, power=power, boiler=boiler, saved=saved, years=years),
        gas + 12 * standing,
        (gas + standing, gas + 52 * standing),
        lambda bill: (-pump - years * power, -years * bill, -boiler - years * (bill - gas * saved / 100)),
    )


def car(lot: Random) -> Draw:
    miles, days, weeks = _between(lot, 12, 45), _between(lot, 3, 5), _between(lot, 42, 48)
    electric, hybrid = _between(lot, 5000, 14000, 100), _between(lot, 4500, 9000, 100)
    old, new, mixed = _between(lot, 19, 28), _between(lot, 4, 8), _between(lot, 12, 16)
    years = _between(lot, 4, 8)
    return Draw(
        ("Switch to an electric car", "Keep my car", "Switch to a hybrid"),
        dict(miles=miles, days=days, weeks=weeks, electric=electric, hybrid=hybrid, years=years)
        | dict(old=old, new=new, mixed=mixed),
        2 * miles * days * weeks,
        (miles * days * weeks, 2 * miles * 7 * weeks),
        lambda yearly: (
            -electric - years * yearly * new / 100,
            -years * yearly * old / 100,
            -hybrid - years * yearly * mixed / 100,
        ),
    )


def mortgage(lot: Random) -> Draw:
    balance, rate, cut = _between(lot, 120_000, 420_000, 5000), _between(lot, 52, 74), _between(lot, 6, 18)
    fees, years = _between(lot, 4000, 16000, 100), _between(lot, 2, 5)
    fee, saving = _between(lot, 1200, 3500, 100), _between(lot, 300, 700, 10)
    return Draw(
        ("Refinance with the new lender", "Keep the loan as it is", "Take my lender's offer"),
        dict(balance=balance, rate=rate / 10, new=(rate - cut) / 10, fees=fees, fee=fee, saving=saving, years=years),
        balance * cut / 1000,
        (balance * (cut - 4) / 1000, balance * (cut + 10) / 1000),
        lambda saved: (years * saved - fees, 0, years * saving - fee),
    )


def job(lot: Random) -> Draw:
    salary, offer = _between(lot, 70_000, 95_000, 1000), _between(lot, 52_000, 72_000, 1000)
    bonus, chance = _between(lot, 30_000, 70_000, 1000), lot.choice((20, 25, 30, 35, 65, 70, 75))
    rise, travel = _between(lot, 2000, 6000, 500), _between(lot, 300, 700, 10)
    return Draw(
        ("Join the start-up", "Stay in my job", "Transfer to head office"),
        dict(salary=salary, offer=offer, bonus=bonus, chance=chance, rise=rise, travel=travel),
        bonus * chance / 100,
        (bonus * (100 - chance) / 100,),
        lambda expected: (offer + expected, salary, salary + rise - 12 * travel),
    )


def freelance(lot: Random) -> Draw:
    rate, days, weeks = _between(lot, 350, 650, 10), _between(lot, 3, 4), _between(lot, 36, 44)
    costs, salary = _between(lot, 6000, 14000, 500), _between(lot, 50_000, 85_000, 1000)
    part, side = _between(lot, 30_000, 42_000, 1000), _between(lot, 20, 40)
    return Draw(
        ("Go freelance", "Keep my job", "Go part-time"),
        dict(rate=rate, days=days, weeks=weeks, costs=costs, salary=salary, part=part, side=side),
        rate * days * weeks,
        (rate * days * 52, rate * (days - 1) * weeks),
        lambda billed: (billed - costs, salary, part + rate * side),
    )


def insurance(lot: Random) -> Draw:
    full, chance = _between(lot, 50, 120), _between(lot, 10, 40, 5)
    bare, high = _between(lot, 700, 1500, 10), _between(lot, 2500, 6000, 500)
    standard, low = _between(lot, 1700, 2800, 10), _between(lot, 500, 1500, 250)
    return Draw(
        ("Take the basic plan", "Take the full plan", "Take the standard plan"),
        dict(full=full, chance=chance, bare=bare, high=high, standard=standard, low=low),
        26 * full,
        (12 * full, 52 * full),
        lambda premium: (-bare - high * chance / 100, -premium, -standard - low * chance / 100),
    )


def solar(lot: Random) -> Draw:
    panels, each, shade = _between(lot, 8, 18), _between(lot, 350, 520, 10), _between(lot, 15, 35, 5)
    cents, price, years = _between(lot, 14, 28), _between(lot, 6000, 15000, 100), _between(lot, 8, 14)
    share, credit = _between(lot, 2000, 4500, 100), _between(lot, 150, 320, 10)
    kept = 1 - shade / 100
    return Draw(
        ("Put panels on the roof", "Buy nothing", "Buy a share in the solar farm"),
        dict(panels=panels, each=each, shade=shade, cents=cents, price=price, years=years, share=share, credit=credit),
        panels * each * kept,
        (panels * each, panels * each * kept * kept),
        lambda kwh: (years * kwh * cents / 100 - price, 0, years * credit - share),
    )


def supplier(lot: Random) -> Draw:
    units, price, freight = _between(lot, 1200, 4800, 100), _between(lot, 9, 16), _between(lot, 3, 7)
    tooling, current = _between(lot, 2000, 9000, 500), _between(lot, 16, 24)
    regional, setup = _between(lot, 15, 23), _between(lot, 3000, 9000, 500)
    return Draw(
        ("Move to the overseas supplier", "Stay with our supplier", "Move to the regional supplier"),
        dict(units=units, price=price, freight=freight, tooling=tooling, current=current)
        | dict(regional=regional, setup=setup),
        units * (price + freight),
        (units * price, units * (price + 2 * freight)),
        lambda landed: (-landed - tooling, -units * current, -units * regional - setup),
    )


def lawsuit(lot: Random) -> Draw:
    claim, win, paid = _between(lot, 20_000, 60_000, 1000), _between(lot, 60, 85, 5), _between(lot, 55, 80, 5)
    fees, offer = _between(lot, 3000, 9000, 500), _between(lot, 8000, 24000, 500)
    awarded, arbitrator = _between(lot, 9000, 24000, 500), _between(lot, 1500, 4000, 100)
    return Draw(
        ("Go to court", "Accept the offer", "Go to arbitration"),
        dict(claim=claim, win=win, paid=paid, fees=fees, offer=offer, awarded=awarded, arbitrator=arbitrator),
        claim * win * paid / 10_000,
        (claim * win / 100, claim * win * (100 - paid) / 10_000),
        lambda expected: (expected - fees, offer, awarded - arbitrator),
    )


def software(lot: Random) -> Draw:
    seats, price, discount = _between(lot, 20, 70), _between(lot, 18, 48), _between(lot, 20, 35, 5)
    build, upkeep = _between(lot, 12_000, 45_000, 1000), _between(lot, 2000, 7000, 500)
    rival, move, years = _between(lot, 8000, 20_000, 500), _between(lot, 3000, 9000, 500), _between(lot, 3, 5)
    kept = 1 - discount / 100
    return Draw(
        ("Build our own tool", "Renew the subscription", "Move to the rival product"),
        dict(seats=seats, price=price, discount=discount, build=build, upkeep=upkeep, rival=rival, move=move)
        | dict(years=years),
        12 * seats * price * kept,
        (12 * seats * price, 12 * seats * price * kept * kept),
        lambda yearly: (-build - years * upkeep, -years * yearly, -move - years * rival),
    )


KINDS = (heating, job, car, supplier, mortgage, freelance, insurance, lawsuit, solar, software)
