# An activity statement has a header for each section, and a row of its own kind for totals.
- name: IBKR activity statement
  broker: IBKR
  fees_negative: true
  assets: ^(Stocks|Equity and Index Options)
  only: {row: ^Data$, level: ^(Order|Trade|ClosedLot)$}
  columns:
    section: [Trades]
    row: [Header]
    level: [DataDiscriminator]
    asset: [Asset Category]
    symbol: [Symbol]
    date: [Date/Time]
    quantity: [Quantity]
    price: [T. Price]
  optional:
    {action: [DataDiscriminator], action2: [Asset Category], action3: [Code], gross: [Proceeds], fees: [Comm/Fee], basis: [Basis], currency: [Currency], number: [Account]}
  actions: &codes
    - {match: '^CLOSED_?LOT', kind: closed_lot}
    - {match: '\bCA\b|CANCEL', kind: cancel}
    - {match: '\bOPT.*\bEP\b', kind: expire}
    - {match: '\bOPT.*\bA\b', kind: assign}
    - {match: '\bOPT.*\b[AM]?EX\b', kind: exercise}
    - {match: '\bC;(.*;)?O\b|\bO;(.*;)?C\b', effect: either}
    - {match: '\bO\b', effect: open}
    - {match: '\bC\b', effect: close}
    - {match: '', kind: trade}

- name: IBKR activity statement
  broker: IBKR
  kind: reorg
  only: {row: ^Data$, asset: ^(Stocks|Equity and Index Options)}
  symbol_in_description: &last_symbol '\((?:\d{14})?([A-Z][A-Z0-9. ]*?)(?:\.OLD)?, .*\)$'
  columns: {section: [Corporate Actions], row: [Header], asset: [Asset Category], date: [Report Date], description: [Description], quantity: [Quantity]}
  optional: {amount: [Proceeds], currency: [Currency], number: [Account]}

- name: IBKR activity statement
  broker: IBKR
  kind: transfer
  only: {row: ^Data$, asset: ^(Stocks|Equity and Index Options)}
  columns: {section: [Transfers], row: [Header], asset: [Asset Category], date: [Date], symbol: [Symbol], quantity: [Qty, Quantity]}
  optional: {currency: [Currency], number: [Account]}

- name: IBKR activity statement
  broker: IBKR
  kind: dividend
  only: {row: ^Data$, currency: '^[A-Z]{3}$'}
  symbol_in_description: '^([A-Z][A-Z. ]*?) ?\('
  columns: {section: [Dividends], row: [Header], currency: [Currency], date: [Date], description: [Description], amount: [Amount]}
  optional: {number: [Account]}

- name: IBKR activity statement
  broker: IBKR
  names_account: true
  only: {field: ^(Account|Customer Type)$}
  columns: {section: [Account Information], row: [Header], field: [Field Name], description: [Field Value]}

- name: an IBKR statement with no Trades section
  refuse: download an activity statement for a period in which you traded
  columns: {row: [Header]}

- name: IBKR transaction history
  broker: IBKR
  newest_first: true
  fees_negative: true
  only: {row: ^Data$}
  columns:
    {section: [Transaction History], row: [Header], date: [Date], action: [Transaction Type], symbol: [Symbol], quantity: [Quantity], price: [Price], amount: [Net Amount]}
  optional: {description: [Description], number: [Account], currency: [Price Currency]}
  actions:
    - {match: ^(FOREX|ADJUSTMENT), kind: cash}
    - {match: ^CORPORATE, kind: reorg}

# Flex queries, as XML (where an element's attributes are its columns) or as CSV.
- name: IBKR Flex query
  broker: IBKR
  fees_negative: true
  assets: ^(STK|OPT|FUND)$
  only: {row: ^(Trade|TradeConfirm|Order|Lot)$, level: ^(EXECUTION|ORDER|CLOSED_LOT|)$}
  columns:
    asset: [assetCategory, AssetClass]
    symbol: [symbol]
    date: [tradeDate, dateTime]
    quantity: [quantity]
    price: [tradePrice, price]
    side: [buySell]
  optional:
    row: [FlexElement]
    level: [levelOfDetail]
    action: [levelOfDetail]
    action2: [assetCategory, AssetClass]
    action3: [code, notes, Notes/Codes]
    action4: [openCloseIndicator]
    description: [description]
    number: [accountId, ClientAccountID]
    time: [dateTime]
    acquired: [openDateTime]
    settled: [settleDate, settleDateTarget]
    gross: [proceeds]
    commission: [ibCommission, commission]
    fees: [taxes, tax]
    basis: [cost, CostBasis]
    reference: [tradeID]
    currency: [currency, CurrencyPrimary]
  actions: *codes

- name: IBKR Flex query
  broker: IBKR
  kind: reorg
  only: {row: ^CorporateAction$, asset: ^(STK|OPT)$, level: ^(DETAIL|)$}
  symbol_in_description: *last_symbol
  columns: {row: [FlexElement], asset: [assetCategory], date: [reportDate], description: [actionDescription], quantity: [quantity]}
  optional: {amount: [proceeds], currency: [currency], number: [accountId], level: [levelOfDetail]}

- name: IBKR Flex query
  broker: IBKR
  kind: transfer
  only: {row: ^Transfer$, asset: ^(STK|OPT)$}
  columns: {row: [FlexElement], asset: [assetCategory], date: [date], symbol: [symbol], quantity: [quantity], side: [direction]}
  optional: {currency: [currency], number: [accountId]}
