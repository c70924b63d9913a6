# Decisions as people type them. The people are fiction, and a model wrote the notes.

- kind: money
  note: |-
    Got $38k from my aunt's estate. Part of me wants to just throw it at the mortgage and be done thinking about it,
    my brother says that's dumb and to put it all in index funds. We also keep talking about the roof. Numbers are in
    [[Money 2026]]. Paying the mortgage would save us 38k x 6.4% = about $3,400 a year so that seems pretty good? What would you do
  linked:
    Money 2026: |-
      - take home, both of us: 7,900/mo. spending about 7,300 incl. all the minimums
      - mortgage 264,000 at 6.4%, 27 yrs left, 1,713/mo P&I + 148 PMI. house was 305k, zillow says 335k
      - car loan 11,200 at 8.9%, 362/mo
      - furniture store card 4,600. 0% promo, "no interest if paid in full by Feb 28", 29.99% after. bought it 2 years ago for 7,000
      - savings 5,100
      - 401k: I put in 3%, they match dollar for dollar up to 6%. salary 72k. Dana has no plan at work
      - roof is 22 yrs old, quote 13,500, guy said 2-3 more years maybe
  answers: We're 36 and 34, in Ohio, one kid. Jobs feel okay, but Dana's is a contract that renews in June. We plan to stay in the house. I hate debt and don't sleep well when the market drops.

- kind: care for a relative
  note: |-
    Mum fell again on Sunday, third time since August, she was on the floor for five hours. The hospital want to discharge her Friday week.
    She is begging to go home. My sister (in Australia, naturally) says care home. I'm 50 minutes away and already there four
    nights a week and I cried in the car park today. I promised Dad I'd never put her in a home. I'm thinking of giving up work and
    moving her in with us, Carer's Allowance would cover some of it. I don't know what to do. [[Mum]]
  linked:
    Mum: |-
      84, England. Owns the bungalow (about £240k), £31,000 savings. State pension + small teacher's pension, £1,450 a month. No benefits claimed.
      Memory clinic said mild cognitive impairment in the spring. Leaves the hob on. Won't wear the pendant.
      Tablets: amlodipine, bisoprolol, zopiclone (since July, for sleep), oxybutynin, co-codamol when her hip is bad.
      All three falls were at night going to the loo. No bones broken this time.
      Power of attorney forms are still in the drawer, not signed.
  answers: I'm 56 and earn £34,000. Our only bathroom is upstairs. My husband says he'll support whatever I choose, but he's gone quiet. Nobody at the hospital has talked to me about an assessment.

- kind: a hard message
  note: |-
    I need to tell my best friend Priya I can't be her maid of honor anymore. Wedding is May 15 in Tulum and between the bachelorette in
    Nashville, the dress, the shower I'm apparently hosting and the resort I've added it up to like $4,200 and I got laid off in November, which she
    doesn't know because I was embarrassed. She texted yesterday asking me to put the Airbnb for 9 girls on my card by Sunday and everyone will
    venmo me. I've left it on read. Should I just say it's a family thing? Can you write what I should say
  answers: We've been friends for 14 years, and she's generous but gets hurt when she's the last to know things. I'd still love to stand next to her if I could. I could manage maybe $900 in total. She lives 20 minutes away. I freeze on the phone.

- kind: a plan to review
  note: |-
    Can you sanity check my plan for Saturday? Moving our shop's orders table from int to bigint ids before we run out. I'm the only backend dev. [[Migration plan]]
  linked:
    Migration plan: |-
      Postgres 14 on RDS, one primary + one read replica. orders: 410M rows, 290 GB with indexes, id is serial, now at 2,081,000,000, we burn about 1.1M ids a day. So about 6 months left.
      order_items (1.2B rows) and payments reference orders.id. Disk is 1 TB, 780 GB used.

      1. Sat 02:00 put up maintenance page (announced 30 min)
      2. take a snapshot
      3. ALTER TABLE orders ALTER COLUMN id TYPE bigint; (took 40 s on staging, which has 2M rows)
      4. deploy the app with the model change
      5. maintenance page down, watch the dashboards
      6. do order_items and payments some time next quarter
      Rollback: restore the snapshot.
  answers: The business can stand about an hour of downtime, no more. The app is Rails 7. The warehouse system reads order ids from a nightly CSV, and I don't know what type it stores them as. I can move the date.

- kind: an estimate
  note: |-
    A dental practice (3 locations) asked me for a fixed price to redo their website. I've only ever billed hourly, $65. Scope is in [[Call with Dr Amin]].
    I figure 60 hours so $3,900, maybe say $3,500 to be safe and get it? What number should I quote
  linked:
    Call with Dr Amin: |-
      - about 25 pages, WordPress, new design. 3 location pages
      - move 140 old blog posts over, "must not lose our Google ranking"
      - online booking (they use NexHealth) + new patient forms with medical history
      - they'll "send the copy". 3 partners all need to sign off
      - Spanish version "eventually"
      - an agency quoted 19k and they thought it was a bit much
      - want it live by March 1

      My last two sites: estimated 30 h took 47, estimated 45 h took 72.
  answers: I'm in Texas, and have about 20 free hours a week. I'd like the job but I won't starve without it. I've never handled medical data. I need to send something by Monday.

- kind: a technical choice
  note: |-
    We're 4 engineers, B2B scheduling app, Django + Postgres on Render. Background jobs are cron + a homemade table and reminders occasionally get sent twice or not at
    all. My cofounder wants Kafka "so we don't have to redo it later", I was leaning Celery + Redis, and someone on HN said just use Temporal. About 40k jobs a day,
    spiky at 8am when roughly half of them go out within ten minutes. Which one?
  answers: Nobody here has run Kafka or Temporal. The jobs are SMS and email reminders through Twilio and Postmark, some scheduled weeks ahead and often rescheduled, plus a few nightly reports. We might grow 5x in two years. I can give this two weeks.

- kind: a small everyday question
  note: |-
    dishwasher is 9 years old and stopped draining, repair guy wants 140 just to come out and look. fix it or get a new one?
  answers: It's a Bosch, and was fine until yesterday. It hums at the end and there's an inch of water in the bottom. We had a new garbage disposal put in two days ago. I'm okay with a screwdriver.

- kind: not in English
  note: |-
    Ich habe ein Angebot aus München: 78.000 statt jetzt 61.000 in Leipzig. Das sind 17.000 mehr, also gut 1.400 im Monat, damit wäre die höhere Miete ja drin.
    Meine Freundin ist Lehrerin (verbeamtet in Sachsen) und will eigentlich nicht weg, sagt aber, ich soll es machen. Ich muss bis zum 8. Januar zusagen. Soll ich? [[Angebot]]
  linked:
    Angebot: |-
      - Senior-Stelle, Start 1. März, 6 Monate Probezeit
      - 3 Tage pro Woche im Büro
      - Überstunden mit dem Gehalt abgegolten, 28 Tage Urlaub (jetzt 30)
      - kein Umzugszuschuss erwähnt

      Jetzt: 6 Jahre dabei, Kündigungsfrist 3 Monate zum Monatsende. Miete 890 warm für uns beide. Vergleichbar in München etwa 1.950.
  answers: Ich bin 33, ledig, keine Kinder, aber wir wollen in etwa zwei Jahren welche. Mich reizt vor allem die Senior-Rolle, hier geht es nicht weiter. Mit meinem Chef habe ich noch nicht gesprochen.

# A second set, which a model wrote without seeing the first or the prompts.

- kind: money 2
  note: |
    ok so I have £6,200 on a credit card at 0% til next summer and £7,500 in easy access at 4.1%. My sister says just clear it, new year clean slate etc. I reckon it's smarter to keep paying £150 a month, keep the interest and pay off the rest in June. Put a bit of Christmas on it too but it's all 0% so whatever. Pasted the bits from the app in [[Card statement]]. Am I being clever or daft?
  linked:
    Card statement: |
      Statement date 18 December 2026
      Total balance £6,212.40
      Balance transfer £5,570.00, 0% until 18 June 2027
      Purchases £642.40, 24.9% p.a. variable
      Interest this period £4.86
      Minimum payment £66.94, due 12 January 2027
      Direct Debit: fixed, £150.00
  answers: >-
    I rent in Sheffield, earn £33k and spend about £1,750 a month on essentials.
    The £7,500 is all the savings I have, and I usually add £250 a month.
    My car has its MOT in March and I'm not confident about the clutch.

- kind: care for a relative 2
  note: |
    My brother Dev (44, lives alone in Sudbury) gets his shoulder repaired Jan 14. Right arm, he's right handed, sling and no driving for 6 weeks. He says he'll be "fine". I'm in Ottawa, about 5.5 hrs away. Either I go up and use 7 vacation days, or he comes to us for a month and sleeps in the basement, or I go for the first weekend and then we pay someone $38/hr, 2 hrs a day for two weeks, so $1,064. Leaning to the last one but feel like a cheap rotten sister.
  answers: >-
    It's day surgery and the hospital wants an adult with him for the first 24 hours.
    His follow-up is Jan 27 in Sudbury, and he has a big dog that pulls on the leash.
    I get 15 vacation days a year and have two kids under ten.
    He has a good friend down the street but hates asking for anything.

- kind: a hard message 2
  note: |
    Need to tell Aoife I'm not doing the Portugal trip in May. I said yes in October after two glasses of wine and I just can't afford it. Draft: "Hiya! So sorry, work is mad and I don't think I can get the week off, might have to bow out?? At least nothing's paid yet! Will let you know xx". Is that ok? Was going to send it after her party tomorrow night. The plan is in [[Lagos chat]]. She's my oldest friend and I feel sick.
  linked:
    Lagos chat: |
      Aoife, 19 Oct: Villa is 15-22 May, €2,400, so €600 each for the four of us
      Me, 19 Oct: IN
      Niamh, 2 Nov: flights from Cork are about 190 at the mo
      Aoife, 23 Nov: stuck it on my card so we don't lose it, sort me out whenever. Full refund up to 31 Dec, half after that. Also who has my green coat
      Sinead, 23 Nov: guilty
  answers: >-
    Work would give me the week, the real reason is that my rent went up €180 a month.
    I muted the chat in November and only skim it.
    I could find maybe €200 by February, and I haven't booked flights.

- kind: a plan to review 2
  note: |
    Can someone sanity check [[Half plan]]? First half marathon, Sunday 21 March, here in Adelaide. I run 3x a week now, about 18 km total, longest ever is 9 km. Just want to finish without walking, under 2:30 would be a bonus. Guy at parkrun reckons I need five days a week and to do the full distance at least once beforehand, and now I'm second guessing the whole thing. Starting Monday.
  linked:
    Half plan: |
      11 weeks from Mon 4 Jan
      Tue 5 km easy, Thu 5-6 km easy, Fri 20 min strength
      Sunday long runs (km): 9, 10, 11, 8, 13, 14, 16, 11, 18, 12, race
      Out the door by 6am. If it's already over 28C, treadmill or move the day.
      Practise gels from week 5. Missed runs stay missed.
  answers: >-
    I'm 38 and have been running for fourteen months with no injuries.
    My best 5 km is 30:40.
    I can't fit in more than three runs because I have the kids on my own most mornings.

- kind: an estimate 2
  note: |
    How long to scan the historical society's photos? We have 14 boxes, roughly 350 prints each, so call it 4,900. I timed 20 of them and it's 3 min apiece including typing the caption, which makes about 145 hours. Two of us volunteer Saturdays, 4 hours each, so 18 weeks, starting Jan 9 we'd be done mid May. County grant form is due Monday and wants a completion date. Is May 31 safe to put down?
  answers: >-
    We're in Decorah, Iowa, with one flatbed scanner and one laptop between us.
    I timed loose prints from the tidiest box, and about four boxes are albums with the pictures glued in.
    The $3,000 grant allows any date in 2027 and up to $800 for equipment, but half is held back until we finish.

- kind: a technical choice 2
  note: |
    photo studio, just me. 5.5 TB of client RAWs spread over a pile of USB drives and one has started clicking. Plan: 2 bay NAS with 2x12TB in RAID 1, about €950 all in, that way everything's backed up automatically and I can wipe and sell the old drives. Other option is one big external for €280 plus cloud backup at around €10 a month but I hate subscriptions. I add about 1.5 TB a year. Want to order by tomorrow so it lands in this year's books. NAS, right?
  answers: >-
    I work from a ground floor studio in Utrecht on one Mac, with 100 Mbit upload.
    My contracts promise clients that I keep their originals for five years.
    The clicking drive holds the only copy of most of 2024, and it's still plugged in.

- kind: a small everyday question 2
  note: |
    people coming at 7 tomorrow for new years, 6 adults incl us. make the lasagne tonight and leave it in the fridge or do it all fresh tomorrow? I'm working til 4 and would quite like a shower before they turn up. only worry is it goes soggy
  answers: >-
    It's beef ragu and bechamel with dried sheets, in a metal tin.
    I bought the mince today and there's room in the fridge.
    I'm in Glasgow and get home at about quarter to five.

- kind: not in English 2
  note: |
    Bon, j'ai trouvé un T2 à Nantes à 690 € cc, dispo le 1er février, l'agence veut une réponse lundi. Le souci c'est mes 3 mois de préavis sur l'appart actuel (760 € cc), donc si j'envoie le recommandé maintenant je paie deux loyers en février ET en mars, 1 520 € pour rien. J'économise 70 € par mois et 20 min de tram matin et soir, mais ça met presque deux ans à s'amortir... Je laisse tomber ? J'ai recopié l'essentiel dans [[Bail actuel]].
  linked:
    Bail actuel: |
      Location vide, résidence principale, loi du 6 juillet 1989
      Logement : 38 m², quartier Doulon, 44300 Nantes
      Prise d'effet : 1er septembre 2024, durée 3 ans
      Loyer 700 €, provision sur charges 60 €, dépôt de garantie 700 €
      Congé du locataire : préavis de trois mois à compter de la réception, sauf cas de réduction prévus à l'article 15
      Logement situé en zone tendue : oui
  answers: >-
    Je suis en CDI à 1 980 € net et je vis seule, avec 2 600 € de côté.
    Les trois mois, c'est ce que le propriétaire m'a dit au téléphone.
    Il habite à dix minutes, et il faudra aussi compter environ 400 € de frais d'agence pour le nouveau.
