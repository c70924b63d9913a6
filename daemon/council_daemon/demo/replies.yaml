# The demo's replies, under the task and the speaker, in the order in which they are asked for: a member's first turn
# is round 1. Each answers the real prompt for the request in notes/, and all the people in them are fiction.

interview:
- questions:
  - text: What would most of your Fridays be for?
    choices:
    - Time with Dad
    - Rest and chores
    - A project of my own
    - I don't know yet
  - text: How secure is your job over the next two years?
    choices:
    - Very secure
    - Steady, as far as I know
    - Cuts are possible
  - text: Would your manager reduce your client list to match?
    choices:
    - Yes, that is agreed
    - Probably not
    - I haven't asked
  options:
  - Take the four-day week
  - Stay on five days
  shape: choice
  assumptions:
  - Your spending stays at €2,700 a month.
  - Your father needs no care or money from you at present.
  - The offer may not be repeated if you decline it.
  depth_reason: It takes a fifth of your salary, and there are good reasons on both sides.
  irreversible: false
  depth: standard
  best_fit:
  - holt
  - vale
  - koskela
  search_words: [dad, father, clients, accounts, manager, workload, part-time]

first-opinion:
- &opinion |-
  **Take it, but not as it is written.** Clause 3 leaves your duties unchanged, so you would be paid for four days and still carry ten clients. Your colleague did that, and is online most Fridays. Ask for a lighter list before you sign.

  You can afford it, just: you would save €150 a month instead of €700. And don't count on going back, since clause 4 leaves that to your manager. Your dad is 79 and well, and that is the part that will not keep.
- *opinion

brief:
- question: The user has been offered a four-day week, and asks whether to take it. They are weighing time with their
    father against their savings. They believe that it would cost €6,600 a year, and that they can return to five days.
  options:
  - Take the four-day week
  - Stay on five days
  good_answer: Settles whether regular time with Dad is worth saving €150 a month instead of €700, and whether
    the Fridays would really be free. Says what to tell the manager within two weeks.

audit/auditor:
- corrections:
  - quote: I can always go back to five days
    problem: Clause 4 lets you apply to return, and leaves the answer to your manager.
    correction: You can only ask. Clause 4 of the offer lets your manager say no.
    how_to_check: Read clause 4, and ask HR whether any policy gives you a right to return.
  - quote: It would cost me €6,600 a year
    problem: That is 12 × €550 of pay. The employer's pension payment also falls, by €60 a month, or €720 a year.
    correction: It costs €7,320. You left out €720 of your employer's pension payments.
    how_to_check: Compare the pension row of your figures with clause 1.
  numbers_matter: true

worksheet/auditor:
- inputs:
  - {name: pay_five, label: Pay on five days, value: 3400, low: 3400, high: 3400, unit: €/month, source: My figures}
  - {name: pay_four, label: Pay on four days, value: 2850, low: 2850, high: 2850, unit: €/month, source: My figures}
  - {name: pension_five, label: Pension on five days, value: 300, low: 300, high: 300, unit: €/month, source: My figures}
  - {name: pension_four, label: Pension on four days, value: 240, low: 240, high: 240, unit: €/month, source: My figures}
  - {name: leave_five, label: Leave on five days, value: 25, low: 25, high: 25, unit: days, source: My figures}
  - {name: leave_four, label: Leave on four days, value: 20, low: 20, high: 20, unit: days, source: My figures}
  - {name: spending, label: Spending, value: 2700, low: 2550, high: 2950, unit: €/month, source: My figures}
  - {name: lost, label: Friday lost to work, value: 35, low: 5, high: 70, unit: '%', source: guess}
  - {name: free_day, label: Worth of a free day, value: 200, low: 100, high: 400, unit: €, source: guess}
  results:
  - label: Worth of a year's Fridays
    option: Take the four-day week
    formula: (52 - leave_five + leave_four) * (1 - lost / 100) * free_day
    unit: €
  - label: Worth of a year's Fridays
    option: Stay on five days
    formula: 12 * (pay_five - pay_four + pension_five - pension_four)
    unit: €
  - {label: Saved a month, option: Take the four-day week, formula: pay_four - spending, unit: €}
  - {label: Saved a month, option: Stay on five days, formula: pay_five - spending, unit: €}

turn/tavsan:
- answer: >-
    Refuse both cards. Stay on full pay, and book one Friday a month with your father out of the leave you
    already own.


    Here is the trick as the audience sees it. In one hand, a man of 79 and half a boat. In the other, a savings
    account. Pick one, and feel either reckless or heartless. Lovely work. Now come backstage and see who
    gains: a firm that pays a fifth less and leaves your duties as they are. [[The offer]]


    Cover the boat with your thumb. What remains is a pay cut with the workload unmentioned. Then reverse
    it. If you already had four days and ten clients, and somebody offered you €550 a month for the Friday
    you were half working anyway, I think you would take the money.


    And the dull detail, left in plain view: six days of leave went in the bin last year. [[My figures]] Add
    six of the nineteen you did use, and you have twelve Fridays. Your nine visits become twenty-one, you
    keep thirteen days for a holiday, and it costs nothing.


    I would change my advice if your manager took clients away along with the pay, or if twelve Fridays turned
    out to leave you both wanting more.
  stance: something else
  conviction: 60
  headline: Keep the pay, and spend twelve days of your own leave on Dad.
  concession: One Friday a month is a visit, and will not rebuild a boat.
  findings:
  - One Friday a month can come out of your leave, at no cost. You let six days lapse last year.
  questions_for_user: []
  research_gaps: []
- critiques:
  - member: okafor
    critique: You compare four days with nine visits for ever, as though nothing lay between.
  - member: holt
    critique: You stare at the redundancy, for which there is no evidence, just as others stare at the boat.
  - member: vale
    critique: A fine cold reading from one sentence. It shows that he wants company, not that he wants it
      weekly.
  answer: >-
    Stay on full pay, and book twelve Fridays of leave in a single request, this week. Then give your father
    the dates.


    I missed a card myself, and it was the choir. You keep what is fixed and lose what you have to ask for.
    [[My figures]] But watch what happens next: that excellent observation is used to sell you a contract.
    The choir has no contract. It has a date and some people who would notice. You can have both of those
    for nothing.


    So ask once, for the whole year: the first Friday of each month. Six of the days are the ones you threw
    away last year, and you still have thirteen for a holiday. With your nine usual visits, that makes twenty-one.


    Notice also the second sleight. The four-day week that is being praised has eight clients in it. The one
    on your desk has ten, until somebody says otherwise. It is easy to applaud an offer that nobody has made.


    Reverse the frame once more. If you already had a Friday a month with him and all your pay, would you
    give €7,320 a year for more? Perhaps you would! But you would be choosing from experience, and today you
    are choosing from a picture of a boat.


    If the block of leave is refused, or your manager says that this offer will never come again, take the
    four days with eight clients.
  stance: Use leave for Fridays
  conviction: 50
  headline: 'Book twelve Fridays in one request: the choir''s trick, at no cost.'
  concession: Leave is the very kind of day off on which you answer messages.
  what_changed: Koskela's choir made me book all twelve days at once. It argues for a fixed date, not for
    a pay cut, so I hold.
  questions_for_user: []
  research_gaps: []

turn/okafor:
- answer: >-
    Take the four-day week, and protect the small surplus that it leaves you.


    This decision draws on three reserves, and they refill at very different speeds. Money is the fastest:
    on five days it rises by €700 a month and on four by €150, so it slows without draining. Your energy is
    slower, and there are signs that it is already falling, since your weekends go on recovering. [[My figures]]
    The slowest is the stock of years in which your father can lift one end of a plank, and that one does
    not refill at all.


    There is a loop here that feeds itself. You are tired, so you stay home; he learns not to expect you,
    so he asks less; and because he asks less, it seems that he needs less. There is also one that pushes
    back, because clients who find you answering on a Friday will go on writing on Fridays.


    Over ten years the four-day week would cost €73,200 in pay and pension at today's figures, which is a
    great deal, but you could keep it up without borrowing. Nine visits a year could be kept up too, and nobody
    would notice the threshold until it was behind you.


    Watch the savings. If they fall for three months running, the arrangement is not sustaining itself, and
    I would advise differently.
  stance: Take the four-day week
  conviction: 70
  headline: Money refills. Your father's able years do not.
  concession: A surplus of €150 a month leaves very little to absorb a rise in rent.
  questions_for_user: []
  research_gaps: []
- critiques:
  - member: tavsan
    critique: Your Fridays come out of holidays, in someone who is already short of rest.
  - member: holt
    critique: You test whether money recovers from the worst case, and never whether the lost year does.
  - member: vale
    critique: You leave out the loop by which work follows the user to the boat.
  answer: >-
    Take the four-day week, with eight clients rather than ten, and with a floor under your savings.


    The reserves have not changed. Money refills, energy refills slowly, and the years in which your father
    can work on a boat do not refill. What I had underrated is how the first two are joined: if ten clients
    are pressed into four days, the tiredness that now takes your weekends will simply move to Friday, and
    you will have paid to relocate it. So the smaller list is part of the decision, and should be agreed before
    you sign.


    The case for waiting a year is a serious one, since it would double your savings, from €8,100 to €16,500.
    But it spends the reserve that cannot recover in order to fill the one that can, and it spends the best
    of the remaining years, because at 79 the next year is likely to be the ablest he has left. [[My figures]]


    Expect the first season to look poor. Clients will test the boundary, the balance will hardly move, and
    you may feel that you have made a mistake. Other people take some months to adapt, and they adapt to what
    you do on Fridays rather than to what you announce.


    Move the €150 to savings on payday, and look once a quarter. If the balance is below €5,400, which is
    two months of spending, ask for the fifth day back while you still have time to wait for an answer.
  stance: Take the four-day week
  conviction: 72
  headline: Waiting a year spends the one reserve that cannot recover.
  concession: The way back depends on a manager, so the savings floor is only an alarm.
  what_changed: Prochazka's smaller client list is now a condition. Holt's year of waiting fails because it
    draws on the reserve that does not refill.
  questions_for_user: []
  research_gaps: []

turn/holt:
- answer: >-
    Stay on five days until you have six months of spending in the bank.


    Suppose that it is two years on and each course has failed. The four-day week failed because the rent
    rose and then the job went. The five-day week failed because you were tired and saw too little of your
    father. I do not make light of the second, but nobody serves notice on you for it.


    Now the schedule of assets. You hold €8,100 against spending of €2,700 a month: three months, with no
    second earner. [[My figures]] After two years on five days you would hold €24,900, or about nine months.
    On four days, €11,700, a little over four, and that supposes that nothing breaks. A rise of 6% in your
    costs removes the whole surplus. The landlord is paid first, and is not interested in boats.


    Examine the exit. It is "at your manager's discretion" [[The offer]], and she will by then have spent
    the saving. That is a hope, and I have never managed to enforce one. Your evidence on job security is
    "as far as I know", a phrase I have heard from a good many witnesses.


    Six months is €16,200. At €700 a month you reach it in a year; at €150, in four and a half. A written
    right to return to full time would change my advice.
  stance: Stay on five days
  conviction: 75
  headline: Three months of savings and no right of return is too thin.
  concession: The offer may not be there in a year, and nor may his health.
  findings:
  - A rise of 6% in your spending would remove the whole surplus of €150.
  - Your savings cover three months, and the offer gives you no right to your old salary.
  questions_for_user: []
  research_gaps: []
- critiques:
  - member: tavsan
    critique: The mildest failure on offer, though it never says when four days would become affordable.
  - member: okafor
    critique: Money refills only while there is a job. You assume the point in dispute.
  - member: vale
    critique: Those who ran out of money also have regrets. They brought them to me.
  answer: >-
    Stay on five days for twelve months, and ask now, in writing, to start the four-day week at the end of
    them.


    I have heard a good deal about the client list. Reducing it is sensible, and does nothing for solvency.
    With eight clients or ten, you have €8,100, you spend €2,700 a month, and your margin is €150. [[My figures]]
    A rise of 6% in your costs consumes it. One bill of €1,800 takes a year to make good. An employee with
    fewer clients is also, I observe, easier to do without.


    It is argued that a year of your father's health cannot be recovered either. Conceded. But the choice
    is not between Fridays and abandonment. You own six days of leave that you did not trouble to collect.
    Book them, and six more, in advance. Should he fall ill, you will want unpaid time off at short notice,
    and it is savings that pay for that.


    In twelve months you would hold €16,500, just over six months of spending. The same decision could then
    be taken by someone able to survive its going wrong. If the firm will not hold the offer open, you will
    have learned what its goodwill is worth, at no charge.


    The one protection that would change my advice is a right to return to five days on your own notice, in
    the contract. An assurance that it should not be a problem is not that.
  stance: Stay on five days
  conviction: 68
  headline: Save for one more year. Fewer clients will not pay the rent.
  concession: A year of his health is not recoverable either.
  what_changed: I adopt Tavşan's leave for the interval. Okafor's objection fails because savings are also
    what would buy time off if he fell ill.
  questions_for_user: []
  research_gaps: []

turn/vale:
- answer: >-
    Take the Fridays, and tell your father that they are for the boat.


    You wrote that he "keeps saying it's a two-person job". I may be wrong, and you know him. But a man who
    lives alone and says that more than once is seldom giving a report on the boat. I think he has asked you,
    in the only way he finds bearable. And I wonder whether you are asking us for permission to say yes.


    He has not been consulted, and he will live with this choice. So will you at seventy, on a somewhat smaller
    pension. Both deserve a hearing.


    Each way has something to mourn. On four days it is the ease of watching your savings grow, and perhaps
    a promotion that goes to someone who was there on Friday. Those are real, and you may be frightened in
    some months. On five days it is ordinary time with him while he is well. You saw him nine times last year.
    [[My figures]] If that went on for five years, it would be forty-five visits, which is fewer than one
    year of Fridays.


    Look back from his age. The lean years have become a story that you tell. I do not think the unfinished
    boat has.


    If you ask him and find that he would rather have it to himself, believe him, and keep your salary with
    a quiet mind.
  stance: Take the four-day week
  conviction: 80
  headline: “A two-person job” is an invitation. Accept it while he is well.
  concession: Fear about money can spoil the very days that it was spent on.
  findings:
  - Nobody has asked your father. If he hears the price first, he may refuse for your sake.
  questions_for_user: []
  research_gaps: []
- critiques:
  - member: tavsan
    critique: Cover the boat, and you have covered the reason for asking. Twelve days may be a careful answer
      to a wholehearted question.
  - member: okafor
    critique: He appears as a dwindling stock, and might like to be asked.
  - member: holt
    critique: Nobody serves notice for the visits not made, you say. That is what makes them easy to lose.
  answer: >-
    Take the Fridays. But ring your father first, and ask him plainly whether he would like you there each
    week.


    I heard an invitation in "a two-person job", and I still do. It is only one sentence, though, and I have
    built a good deal on it. He is the one person who can say what it meant, and nobody has asked him. Ask
    without mentioning the money, or he will refuse for your sake.


    Then ask your manager to take two clients from you. I had passed over that. It would be a sad thing to
    give up the pay and be only half there, and he would notice, and be kind about it.


    You could wait a year and be safer. That is true, and nobody should call it cold. You would have €16,500
    where you now have €8,100. [[My figures]] He would be eighty, and very possibly just as well. But savings
    kept for the day he falls ill will buy you time at a bedside. I have sat at many, and it is precious time.
    It is not the same as being handed the wrong screwdriver by a man who is enjoying himself.


    One of these losses you will have to carry: some safety, or some of these days. From the way you wrote,
    I believe that you can make peace with the first.


    If he says that once a month would be plenty, take him at his word, use your leave, and keep the salary.
  stance: Take the four-day week
  conviction: 78
  headline: Ask him first. Time while he is well cannot be saved up.
  concession: I have built a great deal on one sentence about a boat.
  what_changed: Koskela's plan needs him to want a fixed day, and I had only guessed, so asking him comes
    first. Holt's year of waiting protects the money and not the days.
  questions_for_user: []
  research_gaps: []

turn/prochazka:
- answer: >-
    Take the four days. Get the client list cut first.


    Inventory. Three months of money. No debts. A surplus of €150 after the cut. Ten clients. One father,
    in working order, one hour away. Two weeks to answer. [[My figures]] An agreement about workload you do
    not have, because you have not asked. Hopes are not equipment.


    Triage. The pension hurts in decades. The savings hurt if the job goes, and there is no sign of that.
    Ten clients in four days hurts in the first week. That is the problem. Drop the others.


    Orders:


    1. Monday. Book twenty minutes with Marta. She needs two accounts for Jonas and cannot find them.
    [[One-to-one with Marta]] Bring two. Four fifths of the pay, four fifths of the list: eight.

    2. Wednesday. Send an email that says what was agreed and who covers Fridays. Get a yes in reply. Then
    sign.

    3. Same evening. Telephone your father. Give him a date and an hour.


    Now test it tired. Staying on five days and visiting more needs a fresh decision every weekend, from a
    person who spends weekends recovering. Fifty-two chances to fail. My plan needs courage once, for twenty
    minutes, indoors.


    Have it settled in ten days, which leaves four in reserve. One condition for turning back: the manager
    will not move the clients. Then you do not sign. You do not argue, you do not try it and see. You keep
    the money.
  stance: Take the four-day week
  conviction: 70
  headline: Sign, but only after two of your ten clients are moved.
  concession: Three months of money is a short rope if the job goes.
  findings:
  - Marta needs two settled accounts for Jonas, so your request solves a problem of hers.
  questions_for_user: []
  research_gaps: []
- critiques:
  - member: tavsan
    critique: Twelve days, twelve chances to cancel. This user cancels.
  - member: okafor
    critique: Watch the savings, you say. Then do what, on which day?
  - member: holt
    critique: Correct about the exit. So demand one on Monday. Do not sit for a year.
  answer: >-
    Take the four days, on two written terms. Ten days to get them.


    The urgent problem is the same: ten clients do not fit in four days. Your colleague has run that test
    for you. [[My figures]] But my first plan had no exit after the signature. A route with no way back is
    bad planning. Corrected below.


    1. Tonight. Telephone your father. Ask: every Friday, nine o'clock, yes or no.

    2. Monday. Manager, twenty minutes. First term: two clients go to Jonas, who also takes Friday
    calls. Second term: after six months you may return to five days, on your own notice.

    3. Wednesday. Both terms in an email. Get the yes. Sign.

    4. First payday. Standing order, €150 to savings. Not what is left over. Nothing is ever left over.

    5. Every Thursday, five o'clock. Work phone in the desk drawer. Go home without it.


    Run it tired. Steps one to four happen once. Only step five needs willpower, and for three seconds. Compare
    twelve days of leave: each can be cancelled by one busy week, and you are the one who will cancel it.
    Compare waiting a year: that is sitting in the snow, discussing the fire.


    One condition for turning back. Either term refused, you do not sign. No half version, no "we will see
    how it goes". You stay on five days, keep the €550, and go to your father on the first Saturday of the
    month.
  stance: Take the four-day week
  conviction: 72
  headline: 'Sign with two terms in writing: eight clients and a way back.'
  concession: Demanding both terms may lose an offer that was worth having with one.
  what_changed: Holt showed that I had no exit after signing, so a right of return is now a second term. Vale
    moved the father to step one.
  questions_for_user: []
  research_gaps: []

turn/vaasa:
- answer: >-
    Stay on five days. You are proposing to buy something of which you already throw away free samples.


    Spending is the same either way, so cancel it. Two quantities remain: money lost and days gained. The
    money is €550 of pay and €60 of pension a month, or €7,320 a year. The days are 52 Fridays less five days
    of leave, so 47. That is about €156 a day, all from your own figures. [[My figures]]


    But the days are impure. You answered messages on seven of your last ten days off. If each such
    day is half spoiled, we get the worksheet's 35% leaking away: about 31 clean days remain, and the price is about €240. Push
    that guess to the extremes. With no leak it is €156; if every touched day is ruined, 14 days remain at about
    €520 each.


    Now what is a free day worth to you? Happily, the experiment has been done. Last year you were offered
    six at a price of zero, and you declined them. Your father was an hour away at the time. I do not say
    that the value is really nothing, but it is hard to get from that measurement to €240.


    The break-even is simple. If a clean day with him is worth more than €240 to you, sign. Use up all your
    leave and still want more, and I shall believe it.
  stance: Stay on five days
  conviction: 60
  headline: Why pay €240 a free day when you let six lapse?
  concession: I inferred the value of a day from one year's behaviour, and left out his age.
  questions_for_user: []
  research_gaps: []
- critiques:
  - member: tavsan
    critique: Cheapest per day, but only if the days are taken. The observed rate is poor.
  - member: okafor
    critique: You are right that the days are not interchangeable. But without a number, that justifies any
      price.
  - member: holt
    critique: You give the job loss no probability and the Fridays no value. Naturally it balances your way.
  answer: >-
    Take the four-day week, provided that two clients go with the pay. I advised the opposite, and I had a
    wrong number, which is always a treat.


    The price stands: €7,320 a year for 47 days, or about €156 each. My error was on the other side. I took
    six lapsed days of leave as a measurement of what a free day is worth to you. But there is a control experiment
    in the same note: about a hundred Tuesdays of choir, none missed. [[My figures]] Same person, same job.
    The variable that differs is whether you have to ask. So I measured the cost of asking, and labelled it
    the value of time.


    Redo it. With ten clients we guessed that 35% of the time leaks back to work, making a clean day about
    €240. With eight and Jonas covering, guess 10%: about 42 clean days at €173. Twelve days of booked leave
    are cheaper, certainly, but they are the kind of day that you have been observed to give up.


    For the value I now have no measurement, only a comparison. A day of your work brings €156 at the margin,
    and the supply of such days runs for years. The supply of boat-building days with a man of 79 is short
    and shrinking. The worksheet's guess of €200 seems modest, and you should substitute your own.


    At that value the answer flips when the leak passes 22%. With ten clients you would be well beyond
    it, so if the list stays at ten, do not bother.
  stance: Take the four-day week
  conviction: 60
  headline: I misread the lapsed leave. With eight clients, a Friday costs only €173.
  concession: The €200 value of a day with him is a guess, and the result rests on it.
  what_changed: 'Koskela''s point about the choir: the lapsed leave measures a dislike of asking, not the
    worth of a day. Prochazka''s eight clients then cut the price from €240 to €173.'
  questions_for_user: []
  research_gaps: []

turn/lindholm:
- answer: >-
    Take it. And ride it once this week, before you sign.


    Run the two mornings. Friday, five days: alarm, inbox, ten clients, and somewhere around eleven you think
    you should ring Dad. Shoulders up by your ears. Friday, four days: same alarm, old clothes, an hour of
    road, and he already has the cover off the boat because he has been up since six. Feel which one you lean
    into?


    Listen to your own line, too. You think about your dad, and then about your savings. He comes first, and
    the money is the flinch. Everybody flinches at the top of a ramp they want to drop into. Dread sounds
    different. Dread does not tell us about the boat.


    Sort the falls. A tight month, an awkward talk with the boss, a client who has to wait until Monday: bruises.
    A broken neck is debt you cannot climb out of, and you have no debt and still clear €150 a month. [[My
    figures]]


    So build the plywood version. You have two weeks, which is two Fridays. Take them both as leave, go, and
    put the phone in the glovebox. Sand something. Make the first Friday of the new contract your third try.


    By then you should be driving home sore and already planning the next plank. If you are checking the clock
    by lunch on the first two, or he is, bail. No shame in it, and you have signed nothing.
  stance: Take the four-day week
  conviction: 75
  headline: You want this. Try two Fridays at the boat, then sign.
  concession: Two sunny practice days say nothing about a year of thin savings.
  questions_for_user: []
  research_gaps: []
- critiques:
  - member: tavsan
    critique: Once a month, you spend half the day remembering where you left off.
  - member: okafor
    critique: Ten years of modelling, and nothing to try this week.
  - member: holt
    critique: Fair, it is more than a bruise. But after a year there is always a new reason to wait.
  answer: >-
    Take it, and test it this Saturday, with the money as well as the boat.


    I had you taking two days of leave at no notice, and that is asking you to open with the one trick you
    never land. So drop that. Ring him, drive over on Saturday, leave the work phone at home and give the
    boat a whole day. Go again the week after. You still get two runs before the answer is due.


    And ride the other half. Today, move €550 out of your current account, and live these two weeks as if
    it had never come. It will not tell you about a whole year. It will tell you whether your stomach drops
    every time you tap your card, and that is worth knowing before the concrete goes in.


    I called all the falls bruises. Losing the job with three months saved is more like a wrist. [[My figures]]
    It heals, but wear the pads: ask for two fewer clients and a way back to five days. Walk in straight after
    a day at the boat, while you still have the speed.


    What I would not do is wait a year at the top of the ramp. I have watched people do that. They get very
    safe and they climb back down.


    Three tries in, you should feel Thursday getting lighter. If the boat is a chore, or the money keeps you
    awake, that is dread and not nerves. Keep the five days.
  stance: Take the four-day week
  conviction: 72
  headline: Test the boat and the smaller budget now, then commit.
  concession: Two weeks cannot rehearse a redundancy.
  what_changed: Koskela showed that asking for leave is the sticking point, so the trial moves to Saturdays.
    Holt made me add a trial of the budget.
  questions_for_user: []
  research_gaps: []

turn/vire:
- answer: >-
    Stay on five days, and turn the surplus into the kind of freedom that nobody has to approve.


    Your Friday plugs into a firm that earns its living from clients and pays people to keep them. The outside
    force (I am speculating, with no research to hand) is software that does the routine half of that work.
    First, each manager can carry more clients. Therefore the firm needs fewer managers. Therefore someone
    opens a spreadsheet, and finds a person who has already shown that the job fits into four days. The last
    link is the weakest: the cheaper employee may be the one they keep.


    (My one tangent. The weekend lasts because nearly everyone takes it at once, so that there is nobody to
    send the message. A day off is a protocol, and you would be running it with one other colleague, who is
    online. [[My figures]])


    Three worlds, fifteen years out, all fiction. In the first, everybody works four days, perhaps on full
    pay, and you paid early for what came free. In the second, your trade has thinned, and cash buys the retraining.
    In the third, you have left with a few clients and set your own week, which took capital. The gap is €7,320
    a year, or €109,800 over the fifteen, before any growth. It helps in all three.


    If your father's health began to turn, I would throw out the whole trilogy.
  stance: Stay on five days
  conviction: 50
  headline: Savings buy freedom that no manager has to approve.
  concession: In fifteen years your father is 94, and my best world may come too late for him.
  findings:
  - If software thins out your trade, a part-time post may be the first to go.
  questions_for_user: []
  research_gaps: []
- critiques:
  - member: tavsan
    critique: Leave also runs on the manager's permission, though at least it is not paid for twice.
  - member: okafor
    critique: You hold the employer constant for ten years, and it is the least stable thing in the system.
  - member: holt
    critique: Six months of savings survives a redundancy, but not a change of trade.
  answer: >-
    Stay on five days for now, and give the surplus a name and an end date: it is the fund that lets you set
    your own week.


    My first draft had a long chain of software, consolidation and spreadsheet, with no evidence under it,
    and three futures from which your father was missing. So strike the chain, and keep only the structure,
    which needs no prophecy: one firm supplies all your income, and under this offer it would also own your
    Friday and the door back.


    Look at how the improved bargain is built. Eight clients, by permission. Cover on Fridays, by permission.
    Each lasts as long as one manager's memory. (Old towns that won a charter from one king took care to have
    the next king confirm it, usually for a fee. Managers reign more briefly.) The useful part of that tangent
    is that a favour must be won again at each succession, and cash need not be.


    Put him back into the worlds, still as speculation. In one, he is sailing at 85 and you have lost little
    by waiting. In another, he needs you three days a week, and Fridays are no use but a fund is. In the third,
    this was the last good year, and I am wrong in a way that cannot be revised. Two years at €700 a month
    brings you to €24,900. [[My figures]]


    I take two worlds out of three, uneasily. Terms in the contract itself, surviving any manager, would bring
    me over.
  stance: Stay on five days
  conviction: 40
  headline: A Friday held by permission can vanish with the next manager.
  concession: If this is his last good year, no fund makes up for it.
  what_changed: Vale and Okafor made me put the father into the futures, and I hold less firmly. The smaller
    client list still rests on one manager's favour.
  questions_for_user: []
  research_gaps: []

turn/tintori:
- answer: >-
    Stay on five days. At least they are called by their name.


    Remove the noble words, flexibility, balance, and describe the two arrangements. In one, you look after
    ten clients and receive €3,400. In the other, you look after ten clients and receive €2,850, and on Fridays
    you do it from a shed. We had something similar where I worked. It was called a privilege, and there was
    a form.


    Who holds the keys? Your manager, who decides the client list and also whether you may ever come back.
    A manager is rewarded for quiet clients and a small wage bill. I assume no wickedness, only convenience,
    and the convenient thing has been tried already: your colleague kept every client and is online most Fridays.
    [[My figures]] She is what the brochure looks like after a year in the rain.


    So here is the picture. A Friday, ten past eleven. Your father is holding one end of a plank. The glue
    is going off. You are outside by the bins, where the signal is better, telling a client that no, it is
    no trouble at all. He says that he doesn't mind. Now two people are pretending, and you are paying €550
    a month for it.


    Go on a Saturday, tired and in a bad temper. He has seen it before. If two clients are really moved, to
    a colleague with a name, I will think again.
  stance: Stay on five days
  conviction: 65
  headline: The same ten clients for less pay is not a day off.
  concession: The honest Saturday has been available all along, and produced nine visits.
  findings:
  - Clause 3 leaves your duties unchanged, so as written you keep all ten clients on 80% of the salary.
  questions_for_user: []
  research_gaps: []
- critiques:
  - member: tavsan
    critique: Twelve requests for leave, from someone who would rather lose it than ask.
  - member: okafor
    critique: The slow reserve is drained just as well from beside the bins.
  - member: holt
    critique: You would trust a clause. The user would still have to be the person who invokes it.
  answer: >-
    Stay on five days, unless the two clients have actually left your desk before you sign. I mean left, with
    a handover and a small insincere card.


    The plan now in fashion is that you will ask for eight clients and get it in writing. I have seen many
    things in writing. We had it in writing that the art room would be heated. Describe it flatly: a person
    who could not find a good week to ask for six days that were already theirs will go in on Monday and negotiate.
    [[My figures]] And Jonas, who has room for two this month, will have ten of his own within the
    year.


    Suppose that it is even agreed. In the fourth month someone resigns, and there is a client with nowhere
    to go. Just for now, the manager says. You are the one who answers on seven days off out of ten, so it
    is known where to bring it. By the sixth you have ten again, and to recover your own salary you must wait
    in the corridor.


    I grant the choir. It is the one place where you have never apologised for leaving, and I was wrong to
    overlook it. So do the same thing on a day that the firm does not own. Every second Saturday, fixed, your
    father expecting you. That is twenty-six visits. The flat will be dirtier. Nobody will have to pretend
    that this is a benefit.


    If the clients do go first, sign, and I will be glad to look foolish.
  stance: Stay on five days
  conviction: 58
  headline: Promised workloads grow back. Give him every second Saturday.
  concession: Fixed Saturdays take away the rest that you already lack.
  what_changed: Koskela's choir turned my vague Saturday into a fixed one. Prochazka's written promise does
    not move me, because the manager gains by letting it lapse.
  questions_for_user: []
  research_gaps: []

turn/koskela:
- answer: >-
    Take the four-day week, and make Friday an appointment that your father is expecting you to keep.


    I set aside what you intend, and read the log. Six days of leave lapsed. Messages answered on seven days
    off in ten. Nine visits. And at the bottom, as if it were nothing, two years of choir without a miss,
    for which you walk out at five. [[My figures]]


    That is what you did. What I infer is that you keep time when it is fixed and someone is waiting, and
    lose it when you must ask for it. Your note says there was never a good week to ask. I doubt that there
    is ever a good Tuesday either, but the question does not come up.


    The nearest comparison is one colleague, which is a small tribe. A year on, I would expect you to resemble
    her somewhat. The unrecorded upkeep of a four-day week is Friday's messages, and unless someone else is
    named, it falls to you. Your present habit of answering does a job: it keeps ten clients from ever ringing
    your manager. That job will need a new owner.


    Still, suppose that your character does not improve. On five days, you visit nine times. On four, you
    go most weeks and sometimes look at your phone. I have seen worse-run ships arrive.


    If he does not want a fixed day, it is only more leave, and I would keep the pay.
  stance: Take the four-day week
  conviction: 60
  headline: You keep fixed appointments and waste loose leave. Fix the day.
  concession: The only colleague who has tried this works most of her Fridays.
  findings:
  - You answered messages on seven of ten days off, so someone else must be named for Fridays.
  questions_for_user: []
  research_gaps: []
- critiques:
  - member: tavsan
    critique: Leave can be handed back, and this user's record says that it will be.
  - member: okafor
    critique: Someone must do the monitoring, and you give no figure to look for.
  - member: holt
    critique: People who wait until it is safe are mostly still waiting a year later.
  answer: >-
    Take the four-day week, on one condition: two of your ten clients are handed to Jonas before
    the first Friday. Marta is already looking for two. [[One-to-one with Marta]] Then make that day a standing appointment at the boat.


    Your own record is the reason. Leave that you had to ask for lapsed, six days of it. Choir, which is fixed
    and has people waiting, you have not missed in two years. [[My figures]] Booked leave can be handed back
    in a busy week, and weekends are already doing a job, which is repairing you. A day for which you are
    not paid, with your father standing in the yard, is the nearest thing to choir on offer.


    Do it in this order. Ask him whether he wants you every week. Then ask Marta, once, by email if
    that is easier, for eight clients, cover on Fridays and a right to return to five days. Insist on the
    clients; the rest is worth asking for. Leave the work phone at the office on Thursdays. On ships we did
    not ask tired people to remember a valve. We wired it shut.


    I do not expect you to become thrifty, so I have not counted on it. At your present spending you still
    save €150 a month, and your three months of savings grow very slowly. That is the real price. If they
    fall below €6,750, ask for the fifth day back.


    If he does not want a fixed day, or the clients do not move, stay on five days. You would otherwise become
    your colleague, and the firm already has one.
  stance: Take the four-day week
  conviction: 70
  headline: 'Make Friday like choir: fixed, expected, and with two clients gone.'
  concession: Choir is after hours, so it has never had to compete with a client's working day.
  what_changed: Tintori and Prochazka convinced me that the handover must come first, and Holt that it needs
    a savings floor. Booked leave still relies on a habit that the user lacks.
  questions_for_user: []
  research_gaps: []

merge:
- proposals:
  - member: tavsan
    option: Use leave for Fridays

digest/scribe:
- summary: Vaasa moved to four days, saying that Koskela's point about the choir changed the meaning of the
    lapsed leave, and that Prochazka's eight clients lowered the price of a day. The other nine held. Still
    disputed are whether three months of savings is enough, whether a smaller client list would last, and
    whether booked leave would do as well.

ballot/tavsan:
- rationale: Koskela's is the best of the others, but it spends €7,320 a year before trying the same fixed
    date for nothing. Mine tries that first.
  vote: tavsan
  questions_for_user: []

ballot/okafor:
- rationale: It protects the time with the father and sets a floor under the savings. Prochazka's would give
    up those years if just one of two terms were refused.
  vote: koskela
  questions_for_user: []

ballot/holt:
- rationale: It keeps the whole surplus and can be undone without anyone's consent. Mine does much the same,
    but leans on the firm holding an offer open.
  vote: tavsan
  questions_for_user: []

ballot/vale:
- rationale: It asks the father first, and asks the user to be nobody but who they are. Mine says less about
    how to keep the day free.
  vote: koskela
  questions_for_user: []

ballot/prochazka:
- rationale: Clients handed over before the first Friday, and a number for turning back. Mine settles for
    an email.
  vote: koskela
  questions_for_user: []

ballot/vaasa:
- rationale: It rests on the user's observed behaviour and fixes the variable that flips the result. Mine
    needs a guessed €200.
  vote: koskela
  questions_for_user: []

ballot/lindholm:
- rationale: It runs on a move that the user already lands every Tuesday. Prochazka's has the same line but
    bails too early.
  vote: koskela
  questions_for_user: []

ballot/vire:
- rationale: It builds the independence that I want, with a date and a sum. Tavşan's keeps the money but never
    says when to use it.
  vote: holt
  questions_for_user: []

ballot/tintori:
- rationale: It needs no promise from the manager to be kept in order to stay solvent. Koskela's moves the
    clients first, but cannot stop them coming back.
  vote: holt
  questions_for_user: []

ballot/koskela:
- rationale: It puts each step on a day and leaves only one to willpower. Mine has the same handover, but
    treats the way back as optional.
  vote: prochazka
  questions_for_user: []

advice:
- |-
  **Take the four-day week, but only if two of your ten clients go to Jonas first.** Your dad keeps saying that the boat is a two-person job. That is an invitation, and at 79 it will not stay open for ever.

  As offered, it is a bad deal. Clause 3 leaves your duties unchanged, and your colleague who kept her clients is online most Fridays. But Marta is hunting for two settled accounts for Jonas, and nobody will give her any. You have something to trade.

  It costs a little more than you think: €6,600 of pay and €720 of pension, so €7,320 a year. You would save €150 a month instead of €700. Nor can you simply go back, since clause 4 lets Marta say no.

  Could you not just use your leave? You let six days lapse last year, yet you have not missed choir in two years. You keep the time that is fixed, and lose the time that you have to ask for.

  1. Ask your dad whether he wants you every Friday. Don't mention the money.
  2. If he does, write to Marta this week:

  > I am glad to accept the four-day week. Could Jonas take two of my clients, and cover Fridays?

  3. If the letter is changed, accept, and give your dad the first eight dates. If you must keep all ten clients, decline, and book one Friday a month as leave.
  4. Move €150 to savings each payday.

  I would think again if your savings fell below €6,750, or your list crept back above eight.
- |-
  **Take the four-day week, but only if two of your ten clients go to Jonas first.** Your dad keeps saying that the boat is a two-person job. That is an invitation, and at 79 it will not stay open for ever.

  As offered, it is a bad deal. Clause 3 leaves your duties unchanged, and your colleague who kept her clients is online most Fridays. But Marta is hunting for two settled accounts for Jonas, and nobody will give her any. You have something to trade.

  It costs a little more than you think: €6,600 of pay and €720 of pension, so €7,320 a year. You would save €150 a month instead of €700. Nor can you simply go back, since clause 4 lets Marta say no.

  Could you not just use your leave? You let six days lapse last year, yet you have not missed choir in two years. You keep the time that is fixed, and lose the time that you have to ask for.

  1. Ask your dad whether he wants you every Friday. Don't mention the money.
  2. If he does, write to Marta this week. A yes by email would bind you to all ten clients, so keep it a question:

  > Hi Marta,
  >
  > You were looking for two settled accounts for Jonas. I can offer [client] and [client], with a proper handover.
  >
  > That would also make the four-day week work. This isn't my acceptance yet: could the letter first say that I keep eight clients, that Jonas covers them on Fridays, and that I may return to five days on three months' notice?

  3. If the letter is changed, accept, and give your dad the first eight dates. If you must keep all ten clients, decline, and book one Friday a month as leave.
  4. Move €100 to savings each payday, and keep €50 for the fares.

  I would think again if your savings fell below €6,750, or your list crept back above eight.

synthesis:
- verdict: Take the four-day week, but only if two of your ten clients go to Jonas first. Make Friday a standing
    date with your father.
  why: You keep time that is fixed, like choir, and lose time that you must ask for. As offered, the sums favour
    five days, because ten clients would eat about a third of each Friday. With eight, that should fall below the
    break-even. And Marta needs two accounts for Jonas, so you have something to trade. [[My figures]] [[One-to-one with Marta]]
  steps:
  - {action: Ask your dad whether he wants you every Friday., branches: []}
  - action: Send Marta the message.
    branches:
    - If you must keep all ten clients, decline, and book one Friday a month as leave.
  - {action: 'Accept once the letter is changed, and give your dad the first eight dates.', branches: []}
  - {action: 'Move €100 to savings each payday, and keep €50 for the fares.', branches: []}
  changed:
  - It found what you have to trade, which is the two accounts that Marta needs for Jonas.
  - It added the €720 of pension, and caught that a yes by email would bind you.
  tags: [work, four-day week, family, money]
  findings:
  - {numbers: [5, 7, 8], summary: The workload must shrink before you sign., fate: in_plan, note: The message to Marta.}
  - {numbers: [3], summary: You have no right to return., fate: in_plan, note: The draft asks for one.}
  - {numbers: [4], summary: Your father has not been asked., fate: in_plan, note: It is the first step.}
  - {numbers: [1], summary: Leave can buy a Friday a month., fate: in_plan, note: It is the fallback in step 3.}
  - {numbers: [2], summary: The surplus is thin., fate: risk, note: A tripwire watches your savings.}
  - {numbers: [6], summary: Software may thin out your trade., fate: set_aside, note: 'Nothing in your notes points
      to it, and Vire withdrew it.'}
  debated:
  - The lapsed leave looked like proof that you do not value free days. The choir suggests that you dislike
    asking, and that reading changed one mind (Vaasa, after Koskela).
  - 'Consensus: four days with all ten clients is a bad bargain. Whether a list of eight would stay at eight
    was not settled (Tintori, Vire).'
  - A year's wait would take your savings from €8,100 to €16,500. It lost to the view that money can be rebuilt
    and his able years cannot (Holt, against Okafor and Vale).
  - Twelve Fridays of booked leave would cost nothing. The objection that prevailed is that you would hand
    them back in busy weeks (Tavşan, against Koskela).
  minority_view: Three months of savings is thin for someone with one income and no right to go back.
  revisit_conditions:
  - Your client list goes back above eight
  - Your savings fall below €6,750
  - Your father's health changes, or he wants fewer visits
  open_risks:
  - The verdict treats a right to return as optional. Without one, the lower salary may be permanent.
  - A 6% rise in your spending would remove the whole €150 surplus.
  - Nobody checked the effect on promotion or redundancy pay.
  review_in_days: 180
  forecasts:
  - You have eight clients or fewer
  - You have spent at least 15 Fridays with your father
  - Your savings are at least €8,100

check/auditor:
- flaws:
  - problem: The draft opens by accepting. Under clause 2 an email does that, and binds you to all ten clients.
    fix: Ask for the changes first, and say that this is not yet an acceptance.
    blocking: true
  - problem: The reply saves the whole €150 surplus, and leaves nothing for a weekly two-hour round trip.
    fix: Keep some back for the fares.
    blocking: false
- flaws: []

reply:
- what_if:
  - {name: lost, value: 10}
  answer: >-
    Then four days comes out ahead, since 10% is well under the break-even of 22%. But don't accept yet. The
    letter still says "Your duties and targets are unchanged" [[The offer]], and a yes by email would bind
    you to that. Get the new clause 3 first, and ask again about the right to return.

memory/tavsan:
- gist: Keep full pay and book twelve Fridays of leave in one request.
  lesson: I found the unused leave, and walked straight past the choir.
  on_the_user:
  - Let six days of leave lapse last year.
  revisit: []
  forecast_1: 50
  forecast_2: 55
  forecast_3: 55

memory/okafor:
- gist: Take four days with eight clients, and ask for the fifth back if savings fall below €5,400.
  lesson: Ranking the reserves found the one that does not refill, but missed that workload would move the
    tiredness to Friday.
  on_the_user:
  - Says that weekends go on chores and recovering.
  revisit:
  - Are the weekends still spent recovering?
  forecast_1: 60
  forecast_2: 70
  forecast_3: 60

memory/holt:
- gist: Stay on five days for a year, until six months of spending is saved.
  lesson: Pricing the exit exposed the missing right of return; I had no column for the father's year.
  on_the_user:
  - Has €8,100 saved and spends €2,700 a month.
  revisit:
  - Was a right to return to five days put in the contract?
  forecast_1: 50
  forecast_2: 60
  forecast_3: 45

memory/vale:
- gist: Ask your father, then take the Fridays while he is well.
  lesson: I heard the invitation, but nearly answered for a man whom nobody had asked.
  on_the_user:
  - Their father is rebuilding his old boat, and calls it a two-person job.
  revisit:
  - What did he say when you asked him?
  forecast_1: 65
  forecast_2: 78
  forecast_3: 60

memory/prochazka:
- gist: Sign only with eight clients and a right of return in writing.
  lesson: Triage found the workload. It missed the exit after signing.
  on_the_user:
  - Manages ten clients.
  revisit: []
  forecast_1: 70
  forecast_2: 75
  forecast_3: 65

memory/vaasa:
- gist: Take four days if two clients go, at about €173 a clean day.
  lesson: I mistook the cost of asking for the value of a day; look for a control before trusting one measurement.
  on_the_user:
  - The fifth day pays €7,320 a year in take-home and pension.
  revisit:
  - How much of each Friday really leaks to work?
  forecast_1: 60
  forecast_2: 70
  forecast_3: 62

memory/lindholm:
- gist: Try two Saturdays and the smaller budget, then take the four days.
  lesson: 'I read the pull right, but built a first test that needed the one thing they avoid: asking.'
  on_the_user: []
  revisit:
  - Does Thursday feel lighter?
  forecast_1: 65
  forecast_2: 80
  forecast_3: 60

memory/vire:
- gist: Stay on five days and build a fund that needs nobody's permission.
  lesson: I wrote three futures and left the father out of each.
  on_the_user: []
  revisit:
  - Did the arrangement survive a change of manager?
  forecast_1: 55
  forecast_2: 65
  forecast_3: 55

memory/tintori:
- gist: Stay on five days and fix every second Saturday, unless the clients really leave first.
  lesson: Asking who holds the keys put the handover before the first Friday; I overlooked the choir.
  on_the_user:
  - Answered work messages on seven of ten days off.
  revisit:
  - How many clients are on the desk now?
  forecast_1: 35
  forecast_2: 60
  forecast_3: 55

memory/koskela:
- gist: Take four days once two clients are handed over, and make Friday a standing appointment.
  lesson: The last line of the note was the useful one, though I needed others to make the handover a condition.
  on_the_user:
  - Has not missed Tuesday choir in two years, but let leave lapse for want of a good week to ask.
  revisit:
  - Where was the work phone last Friday?
  forecast_1: 55
  forecast_2: 72
  forecast_3: 55
