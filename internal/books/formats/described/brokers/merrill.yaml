- name: Merrill activity
  broker: Merrill
  newest_first: true
  titles:
    - '(?i)Selected account\(s\):\s*(?P<name>[^,]*?) (?P<number>\w+-\w+)\s*$'
  columns:
    date: [Trade Date]
    action: [Description 1, Description]
    symbol: ["Symbol/CUSIP #"]
    quantity: [Quantity]
    price: [Price]
    amount: [Amount]
  optional: {description: [Description 2, Description], account: [Account Registration, Account], number: ["Account #"], settled: [Settlement Date]}
  actions:
    - {match: ^OPTION (SALE|PURCHASE), option: true}
    - {match: ^(OPTION )?SALE, kind: trade, side: sell}
    - {match: ^(OPTION )?PURCHASE, kind: trade, side: buy}
    - {match: ^OPTION EXPIR, kind: expire}
    - {match: ^OPTION ASSIGN, kind: assign}
    - {match: ^OPTION EXERCIS, kind: exercise}
    - {match: ^REINVESTMENT SHARE, kind: trade, side: buy}
    - {match: ^(EXCHANGE|STOCK DIVIDEND|REDEMPTION), kind: reorg}
    - {match: ^(SECURITY TRANSFER|TRANSFER|JOURNAL), kind: transfer}
    - {match: ^(BANK )?INTEREST, kind: cash}
