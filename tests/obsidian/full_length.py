"""Sessions whose replies are about as long as the prompts allow."""

STAY, ASK, TAKE = "Stay at Harbour", "Negotiate, then decide", "Take the offer"
JOB = """Should I take the Fernway offer or stay at Harbour? I make $96k plus an 8% bonus. Fernway is $110k plus $15k \
to sign, so year one I am up $29k. If I hate it I can leave and keep the signing bonus. [[Fernway offer]]"""
OFFER = "Base $110,000, no bonus. Repay the $15,000 signing bonus if you leave within 18 months. Premium $700 a month."
JOB_REPLY = """**Ask Fernway for two changes. Accept if they agree, and otherwise stay.**

You would gain about $16,500 in year one, not $29,000, once the lost bonus and the dearer health premium are counted.

**You cannot simply leave.** You must repay all $15,000 if you go within 18 months, even if they are the ones who end \
it. Only about $10,500 of it reaches you after tax, so a layoff would take your income and your savings at once.

| | Harbour | Fernway |
|---|--:|--:|
| Salary and bonus | $103,680 | $110,000 |
| Health premium | $3,600 | $8,400 |

1. **Today,** send this to the recruiter, and say nothing to Harbour yet.

   > Thank you for the offer. I would like to accept, and have two requests. Could the signing bonus be waived if you \
end my employment, and shrink month by month otherwise? And could I start in April, after my present bonus is paid?

2. **By January 2,** get their answer as a revised offer letter, not by phone.
3. **Before you sign,** ask the hiring manager how many months of cash the firm has, and price two months of cover.
4. **Give notice** only once the background check has cleared and the bonus is paid.

**If they refuse both,** decline politely and stay. Both terms cost Fernway little, so a refusal tells you something."""

REPAIR, REPLACE = "Repair it", "Buy a new one"
WASHER = "Should I repair my washing machine or buy a new one? It is seven years old, and the quote is $180."


def _given(name, label, value, low, high, unit, source="guess"):
    return {"name": name, "label": label, "value": value, "low": low, "high": high, "unit": unit, "source": source}


def _results(label, formulas, *, higher_is_better=True):
    row = {"label": label, "unit": "$", "higher_is_better": higher_is_better}
    return [row | {"option": option, "formula": formula} for option, formula in formulas.items()]


def _question(text, *choices):
    return {"text": text, "choices": list(choices)}


def job_offer(script):
    """Standard depth, with three corrections, sums, scores, a plan and a draft."""
    script.rules.clear()
    script.stances = {"holt": STAY, "vale": {1: TAKE, 2: ASK}, "vaasa": ASK, "koskela": ASK, "okafor": TAKE}
    assumptions = [
        "You could go back to a job like your present one within six months.",
        "Your family's health cover comes through your employer.",
        "You do not plan to move house or borrow in the next two years.",
    ]
    criteria = ["Pay", "Security", "Interesting work"]
    script.on(
        "interview",
        questions=[
            _question("How many months could you live on your savings?", "Under three", "Three to six", "Over six"),
            _question("When is this year's bonus paid?", "It has been paid", "Within three months", "Later"),
            _question("What draws you most to the new job?", "The pay", "The work", "Getting away"),
        ],
        options=[ASK, TAKE, STAY],
        assumptions=assumptions,
        criteria=criteria,
        depth_reason="Changing jobs moves your only income, and would take months to undo.",
        threads=[
            "Whether signing bonus clawbacks are commonly negotiated",
            "Typical salaries for senior data engineers in 2026",
            "The cost of continuing health cover between jobs",
            "How often young software firms lay off staff",
        ],
    )
    script.on("brief", options=[ASK, TAKE, STAY], assumptions=assumptions, criteria=criteria)
    slips = {
        "so year one I am up $29k": "You gain about $16,500 in year one, once the lost bonus and the dearer health "
        "premium are counted.",
        "I can leave and keep the signing bonus": "You must repay all $15,000 if you leave within 18 months, even if "
        "they are the ones who end it.",
        "plus $15k to sign": "Only about $10,500 of it reaches you after tax, but you would owe the whole sum back.",
    }
    why = {"problem": "The offer letter says otherwise.", "how_to_check": "Read its second clause."}
    corrections = [{"quote": quote, "correction": correction} | why for quote, correction in slips.items()]
    script.on("audit", corrections=corrections, numbers_matter=True)
    pay = "new_base + signing * (1 - risk / 100) - 12 * premium"
    script.on(
        "worksheet",
        inputs=[
            _given("base", "Salary at Harbour", 96000, 96000, 96000, "$", "user"),
            _given("bonus", "Bonus at Harbour", 8, 4, 16, "%", "user"),
            _given("new_base", "Salary at Fernway", 110000, 110000, 110000, "$", "Fernway offer"),
            _given("signing", "Signing bonus", 15000, 15000, 15000, "$", "Fernway offer"),
            _given("premium", "Health premium at Fernway", 700, 600, 900, "$/month", "Fernway offer"),
            _given("risk", "Chance of leaving early", 30, 10, 95, "%"),
            _given("lift", "Raise won by asking", 2000, 0, 6000, "$"),
            _given("old_premium", "Health premium at Harbour", 300, 0, 400, "$/month"),
        ],
        results=[
            *_results(
                "Year one",
                {ASK: f"{pay} + lift", TAKE: pay, STAY: "base * (1 + bonus / 100) - 12 * old_premium + 4000"},
            ),
            *_results("Later years", {ASK: "new_base + lift", TAKE: "new_base", STAY: "base * (1 + bonus / 100)"}),
        ],
    )
    script.on("turn", member="holt", findings=["The repayment applies to a layoff too."])
    marks = ((8, 6, 8), (7, 4, 8), (5, 9, 3))
    scores = {f"option_{n}": {f"criterion_{c}": m for c, m in enumerate(row, 1)} for n, row in enumerate(marks, 1)}
    script.on("ballot", scores=scores)
    script.on("advice", reply=JOB_REPLY)
    script.on(
        "synthesis",
        verdict="Ask Fernway to waive the repayment on a layoff and to start you after your March bonus. Accept if "
        "they agree, and otherwise stay.",
        why="The real gain is about half of what you thought, and a layoff would take your only income and $15,000 "
        "at the same moment. Both terms cost Fernway little, and asking costs you nothing while you still have a job "
        "that you can keep. [[Fernway offer]]",
        first_step="Send the draft below to the recruiter today, and say nothing to Harbour yet.",
        steps=[
            {
                "action": "By January 2, get their answer on both terms as a revised offer letter, not by phone.",
                "branches": [
                    "If they waive the repayment, sign, even if the start date stays.",
                    "If they refuse both, decline politely and stay.",
                ],
            },
            {"action": "Before you sign, price two months of health cover for the gap between jobs.", "branches": []},
            {"action": "Give notice only once the background check has cleared and the bonus is paid.", "branches": []},
            {"action": "Keep the signing bonus in a savings account until the 18 months are over.", "branches": []},
        ],
        find_out=[
            {"what": "How many months of cash Fernway has", "from_whom": "the hiring manager", "by_when": "January 2"},
            {"what": "The day that you must be employed to get the bonus", "from_whom": "HR", "by_when": "this week"},
        ],
        drafts=[{"to": "the recruiter", "text": "Dear [name],\n\nThank you for the offer. I have two requests."}],
        findings=[{"numbers": [1, 2], "summary": "A layoff triggers it.", "fate": "in_plan", "note": "The verdict."}],
        minority_view="With one income and thin savings, no waiver makes a young firm safe enough. Stay, and ask "
        "Harbour for a new project, since boredom is cheaper to cure than a layoff (Magnus Holt).",
        revisit_conditions=[
            "Fernway has under twelve months of cash",
            "Harbour offers you a new role or $105,000 before you sign",
            "Your savings fall below three months of spending",
        ],
        open_risks=[
            "Fernway could withdraw the offer when you ask, though that is rare for requests this small.",
            "Nobody has checked whether your doctors and medicines are covered by the new health plan.",
            "The firm's finances are known only from what the recruiter told you on the phone.",
        ],
    )


def washing_machine(script):
    """Quick depth, with a small table."""
    script.rules.clear()
    script.stances = {"holt": REPLACE}
    assumptions = ["The machine has had no other fault.", "A new one would cost you about $550."]
    script.on(
        "interview",
        questions=[
            _question("What is broken?", "The pump", "The drum bearings", "I don't know"),
            _question("How many loads do you wash in a week?", "Up to three", "Four to seven", "More"),
        ],
        options=[REPAIR, REPLACE],
        assumptions=assumptions,
        depth="quick",
        depth_reason="A washing machine is a small cost, and either choice is easy to live with.",
        threads=["How long washing machines usually last", "Typical prices of washing machine repairs"],
    )
    script.on("brief", options=[REPAIR, REPLACE], assumptions=assumptions)
    script.on("audit", numbers_matter=True)
    script.on(
        "worksheet",
        inputs=[
            _given("quote", "Repair quote", 180, 180, 180, "$", "user"),
            _given("years", "Years that the repair lasts", 4, 1, 6, "years"),
            _given("price", "Price of a new one", 550, 400, 800, "$"),
        ],
        results=_results("Cost a year", {REPAIR: "quote / years", REPLACE: "price / 10"}, higher_is_better=False),
    )
    script.on(
        "synthesis",
        verdict="Have it repaired for $180, provided that the work is guaranteed for a year.",
        why="A pump is a part that wears, not a sign that the rest is failing, and the repair costs a third as much "
        "as a new machine.",
        first_step="Ring the repairer, and ask for the price and the guarantee in writing.",
        steps=[
            {
                "action": "Have them spin the drum and listen to the bearings before they begin.",
                "branches": ["If the bearings rumble, stop and buy a new one."],
            },
            {"action": "Keep the receipt, and clean the filter every three months.", "branches": []},
        ],
        minority_view="At seven years a second fault is likely, and then you have paid twice (Magnus Holt).",
        revisit_conditions=["The quote rises above $250", "Another part fails within a year"],
        open_risks=["Nobody has checked whether the part is still made for your model."],
    )


def job_offer_among_five(script):
    """Five options against four criteria, which is too wide a table for words in its headings."""
    job_offer(script)
    options = [ASK, TAKE, STAY, "Look for other jobs", "Ask Harbour to match it"]
    for task in ("interview", "brief"):
        script.on(task, options=options, criteria=["Pay after tax", "Security", "Interesting work", "Health cover"])
    scores = {f"option_{n}": {f"criterion_{c}": 11 - n for c in range(1, 5)} for n in range(1, 6)}
    script.on("ballot", scores=scores)


def salary_to_ask(script):
    """The job offer, as an estimate."""
    job_offer(script)
    script.on("brief", unit="$", criteria=[])
    for member, figure in {"holt": 112_000, "vaasa": 118_000, "koskela": 125_000}.items():
        script.on("turn", member=member, figure=figure)


def plan_to_review(script):
    """The job offer, as a review."""
    job_offer(script)
    script.on("audit", numbers_matter=False)
    finding = {
        "quote": "If I hate it I can leave",
        "text": "You count on leaving freely, but the letter ties you for 18 months, and you could not repay it.",
        "fix": "Have the repayment shrink month by month before you sign.",
    }
    for member in ("holt", "vaasa", "koskela"):
        script.on("turn", member=member, findings=[finding | {"text": f"{finding['text']} ({member})"}])
    script.on("synthesis", findings=[])
