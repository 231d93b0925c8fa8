- name: Fidelity history
  broker: Fidelity
  newest_first: true
  titles:
    - '(?i)History_for_Account_(?P<number>[A-Z]?\d+)'
  columns: {date: [Run Date], action: [Action], symbol: [Symbol], quantity: [Quantity], price: [Price], amount: [Amount]}
  optional:
    account: [Account]
    number: [Account Number]
    description: [Description, Security Description]
    commission: [Commission]
    fees: [Fees]
    settled: [Settlement Date]
    currency: [Currency]
  actions:
    - {match: ^(BUY|SELL) CANCEL, kind: cancel}
    - {match: ^YOU (BOUGHT|SOLD).* OPENING TRANSACTION, effect: open, option: true}
    - {match: ^YOU (BOUGHT|SOLD).* CLOSING TRANSACTION, effect: close, option: true}
    - {match: ^YOU SOLD SHORT SALE, effect: open}
    - {match: ^YOU BOUGHT SHORT COVER, effect: close}
    - {match: ^(YOU BOUGHT|REINVESTMENT), kind: trade, side: buy}
    - {match: ^YOU SOLD, kind: trade, side: sell}
    - {match: ^IN LIEU OF, kind: in_lieu}
    - {match: ^(DISTRIBUTION|REDEMPTION|TENDER|CONVERSION)\b, kind: reorg}
    - {match: ^(TRANSFER|JOURNAL|RECEIVED FROM|DELIVERED TO|CONV TO ROTH|ROTH CONVERSION|ROLLOVER), kind: transfer}

- name: Fidelity closed positions
  broker: Fidelity
  kind: closed_lot
  columns:
    symbol: [Symbol(CUSIP), Symbol]
    quantity: [Quantity]
    acquired: [Date Acquired]
    date: [Date Sold]
    proceeds: [Proceeds]
    basis: [Cost Basis]
  optional: {description: [Security Description, Description], account: [Account, Account Name], number: [Account Number]}
