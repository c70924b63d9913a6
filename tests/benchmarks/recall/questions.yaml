# Model-labelled. A question avoids the words that its notes use, as people do when they think of something months later.
# `words` stands in for the Moderator's search words. They were written from the question alone, before any note was.
# A note in notes.yaml names the question that it bears on. No note bears on a question whose key starts with "none".
en:
  quit: {ask: "Should I quit?", words: [resign, resignation, job, notice, boss, manager, burnout, salary, career, savings]}
  mum: {ask: "Is it time for Mum to stop living on her own?", words: [mother, care home, assisted living, carer, fall, dementia, elderly, nursing, doctor]}
  car: {ask: "Do we fix the old car once more or get another?", words: [repair, garage, mechanic, MOT, mileage, vehicle, engine, quote, lease, dealer]}
  house: {ask: "Should we buy a place or carry on as tenants?", words: [mortgage, rent, deposit, landlord, house, flat, interest rate, lease, viewing]}
  school: {ask: "Where should our daughter go after primary?", words: [secondary school, admissions, open day, teacher, catchment, grammar, fees, exam, report]}
  knee: {ask: "Should I have the operation or wait?", words: [surgery, surgeon, hospital, recovery, pain, physio, diagnosis, scan, consultant]}
  dog: {ask: "Are we ready for a pet?", words: [dog, cat, puppy, kitten, shelter, adopt, allergy, vet, walks, breeder]}
  study: {ask: "Is going back to university worth it at 38?", words: [degree, masters, tuition, course, study, student loan, application, part-time, scholarship]}
  heat: {ask: "How should we warm the house in future?", words: [heating, boiler, heat pump, gas, insulation, radiator, energy bill, installer, grant]}
  partner: {ask: "Should I go into business with my friend?", words: [co-founder, partnership, startup, equity, shares, company, contract, investment, venture]}
  windfall: {ask: "What do I do with the money Grandad left me?", words: [inheritance, will, estate, invest, savings, pension, index fund, debt, tax, grandfather]}
  abroad: {ask: "Shall we emigrate?", words: [abroad, relocate, relocation, visa, immigration, expat, country, residence permit, language]}
  none-1: {ask: "Should I learn the cello or the clarinet?", words: [instrument, music, lessons, practice, orchestra, teacher, strings, woodwind]}
  none-2: {ask: "Which database suits the telemetry service?", words: [Postgres, SQL, time series, storage, metrics, schema, query, latency]}
  none-3: {ask: "Should I get a tattoo?", words: [ink, design, artist, studio, skin, piercing, removal]}
de:
  quit: {ask: "Soll ich hinschmeißen?", words: [Kündigung, kündigen, Job, Arbeit, Chef, Stelle, Gehalt, Burnout, Frist]}
  mum: {ask: "Kann Papa noch allein zu Hause bleiben?", words: [Vater, Pflege, Pflegeheim, Pflegegrad, Sturz, Demenz, Betreuung, Arzt]}
  car: {ask: "Lohnt es sich, den alten Wagen zu behalten?", words: [Auto, Reparatur, Werkstatt, TÜV, Kilometerstand, Leasing, Versicherung, Gebrauchtwagen]}
  house: {ask: "Sollen wir uns etwas Eigenes zulegen oder Mieter bleiben?", words: [Wohnung, Haus, Kauf, Kredit, Eigenkapital, Zinsen, Miete, Vermieter, Immobilie]}
  school: {ask: "Wohin soll unser Sohn nach der vierten Klasse?", words: [Gymnasium, Realschule, Gesamtschule, Schule, Zeugnis, Lehrerin, Empfehlung, Noten]}
  knee: {ask: "Soll ich mich unters Messer legen?", words: [Operation, OP, Chirurg, Klinik, Schmerzen, Befund, Reha, Zweitmeinung, Narkose]}
  heat: {ask: "Womit halten wir es künftig warm?", words: [Heizung, Wärmepumpe, Gas, Öl, Dämmung, Förderung, Heizkosten, Fernwärme]}
  solo: {ask: "Soll ich mein eigener Chef werden?", words: [selbstständig, Gründung, freiberuflich, Kunden, Aufträge, Rücklagen, Krankenversicherung, Businessplan]}
  windfall: {ask: "Was mache ich mit dem Geld von Oma?", words: [Erbe, Erbschaft, Testament, anlegen, ETF, Tagesgeld, Schulden, Steuer, Großmutter]}
  child: {ask: "Wollen wir noch einmal Nachwuchs?", words: [Kind, Baby, Geschwister, Schwangerschaft, Elternzeit, Elterngeld, Kita, Familie]}
  none-1: {ask: "Soll ich den Segelschein machen?", words: [segeln, Boot, Kurs, Prüfung, Yacht, Wasser, Verein]}
  none-2: {ask: "Welches Objektiv passt zu meiner Kamera?", words: [Fotografie, Brennweite, Zoom, Blende, Festbrennweite, Fotos]}
zh:
  quit: {ask: "我还要在这儿干下去吗？", words: [辞职, 离职, 工作, 跳槽, 老板, 加班, 工资, 公司]}
  mum: {ask: "要不要把老人接过来一起住？", words: [父母, 妈妈, 爸爸, 养老, 照顾, 同住, 身体, 医保, 老家]}
  car: {ask: "家里需要添个代步工具吗？", words: [买车, 汽车, 电动车, 通勤, 停车, 车牌, 油费, 试驾]}
  house: {ask: "现在该不该上车置业？", words: [买房, 房价, 首付, 房贷, 月供, 租房, 看房, 公积金]}
  school: {ask: "孩子明年去哪儿念书好？", words: [小学, 学校, 学区, 入学, 公立, 私立, 学费, 报名]}
  knee: {ask: "要不要挨这一刀？", words: [手术, 医生, 医院, 检查, 恢复, 保守治疗, 住院, 风险]}
  study: {ask: "该不该回去深造？", words: [考研, 读研, 硕士, 博士, 留学, 学历, 导师, 学费]}
  solo: {ask: "要不要跟朋友一起单干？", words: [创业, 合伙, 股份, 开店, 投资, 生意, 启动资金, 合同]}
  windfall: {ask: "手头的闲钱怎么安排？", words: [理财, 存款, 基金, 股票, 投资, 利率, 年终奖, 提前还贷]}
  wed: {ask: "我们该把终身大事办了吗？", words: [结婚, 婚礼, 领证, 彩礼, 求婚, 女朋友, 男朋友, 父母]}
  none-1: {ask: "该学潜水还是滑雪？", words: [潜水证, 雪场, 教练, 装备, 运动, 课程]}
  none-2: {ask: "阳台上养兰花还是多肉？", words: [植物, 盆栽, 浇水, 光照, 花盆, 园艺]}
