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
