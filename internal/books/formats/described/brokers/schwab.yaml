- name: Schwab history
  broker: Schwab
  newest_first: true
  titles:
    - '(?i)for account (?P<name>.*?) ?(?:\.\.\.|X+-?)(?P<number>\d{3,4}) as of'
    - '(?i)^(?P<name>.*?)_?X+-?(?P<number>\d{3,4})_Transactions'
  columns: {date: [Date], action: [Action], symbol: [Symbol], quantity: [Quantity], price: [Price], fees: [Fees & Comm], amount: [Amount]}
  optional: {description: [Description]}
  actions:
    - {match: ^CANCEL, kind: cancel}
    - {match: ^(BUY|SELL) TO (OPEN|CLOSE), option: true}
    - {match: ^REINVEST SHARES, kind: trade, side: buy}
    - {match: ^(EXCHANGE OR )?EXERCISE, kind: exercise}
    - {match: SPLIT|MERGER|SPIN|NAME CHANGE|CONVERSION|STOCK DIV|REORGANIZ|REDEMPTION|MANDATORY|LIQUIDATION|TENDER, kind: reorg}
    - {match: JOURNAL|TRANSFER|STOCK PLAN ACTIVITY|GIFT, kind: transfer}
    - {match: ^(NRA|FOREIGN) TAX, kind: cash}
    - {match: \bDIV, kind: dividend}

- name: Schwab open lots
  broker: Schwab
  kind: open_lot
  titles:
    - '(?i)^(?P<symbol>.+?) Lot Details for (?P<name>.*?) ?(?:(?:\.\.\.|X+-?)(?P<number>\d{3,4}))? as of .*?(?P<date>\d+/\d+/\d+)'
  columns: {acquired: [Open Date], quantity: [Quantity], basis_each: [Cost/Share], basis: [Cost Basis], term: [Holding Period]}

- name: Schwab realised lots
  broker: Schwab
  kind: closed_lot
  titles:
    - '(?i)Lot Details for (?P<name>.*?) ?(?:(?:\.\.\.|X+-?)(?P<number>\d{3,4}))? as of'
  columns:
    {symbol: [Symbol], date: [Closed Date], acquired: [Opened Date], quantity: [Quantity], proceeds: [Proceeds], basis: [Cost Basis (CB), Cost Basis]}
  optional: {term: [Term], disallowed: [Disallowed Loss]}

- name: Schwab's summary of realised gains
  refuse: export it with "Details" chosen, which lists each lot
  columns: {symbol: [Symbol], date: [Closed Date], proceeds: [Proceeds]}
