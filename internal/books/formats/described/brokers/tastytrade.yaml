# Average Price is rounded and per contract, so the price comes from Value.
- name: tastytrade history
  broker: tastytrade
  newest_first: true
  fees_negative: true
  assets: ^(Equity( Option)?|Stock)?$
  titles:
    - 'transactions_history_x(?P<number>[0-9][A-Z]{2}\d+)'
  columns:
    {date: [Date], action: [Type], action3: [Action], symbol: [Symbol], asset: [Instrument Type], gross: [Value], quantity: [Quantity], commission: [Commissions], fees: [Fees]}
  optional: {action2: [Sub Type], action4: [Description], description: [Description], amount: [Total], reference: ["Order #"], currency: [Currency]}
  actions: &actions
    - {match: ^MONEY MOVEMENT DIVIDEND, kind: dividend}
    - {match: ^MONEY MOVEMENT, kind: cash}
    - {match: '\bBUY([ _]TO|\b)', side: buy}
    - {match: '\bSELL([ _]TO|\b)', side: sell}
    - {match: '(TO|BUY|SELL)[ _]OPEN', effect: open}
    - {match: '(TO|BUY|SELL)[ _]CLOSE', effect: close}
    - {match: ^TRADE, kind: trade}
    - {match: CASH SETTLE, kind: settlement}
    - {match: SPLIT|SYMBOL CHANGE|MERGER|SPECIAL DIVIDEND|SPIN|ACQUISITION, kind: reorg}
    - {match: ACAT|TRANSFER, kind: transfer}
    - {match: 'TO[ _](OPEN|CLOSE)', kind: trade}
    - {match: EXPIRATION, kind: expire}
    - {match: ASSIGNMENT, kind: assign}
    - {match: EXERCISE, kind: exercise}

# The export of the older website, which spreads a contract over four columns.
- name: tastytrade history
  broker: tastytrade
  newest_first: true
  columns:
    date: [Date/Time]
    action: [Transaction Code]
    action2: [Transaction Subcode]
    symbol: [Symbol]
    expiry: [Expiration Date]
    strike: [Strike]
    right: [Call/Put]
    quantity: [Quantity]
    gross: [Amount]
    fees: [Fees]
  optional: {action3: [Buy/Sell], action4: [Open/Close], description: [Description]}
  actions: *actions
