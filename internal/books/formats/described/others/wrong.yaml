# Files that people mistake for a history, each with what to do instead.
- name: a list of positions, which has no trades or purchase dates
  refuse: download the account's transaction history, or its lot details
  columns:
    symbol: [Symbol]
    quantity: [Quantity, Qty (Quantity), Qty, Shares]
    amount: [Market Value, Mkt Val (Market Value), Current Value, Total Value, Value, Net Liq, Cost Basis, Cost Basis Total]

- name: a list of orders, which has no fees or assignments
  refuse: download the account's transaction history
  columns: {symbol: [Symbol], action: [Status, Order Status], field: ["Order #", Order Type, Order Number, Order ID]}

- name: a Vanguard download, which Outcry does not read
  refuse: copy the option trades into the tracker's columns, and the shares into a sheet of lots
  columns: {date: [Trade Date], action: [Transaction Type], description: [Investment Name], amount: [Net Amount]}

- name: an E*TRADE history, which Outcry does not read
  refuse: import the confirmation PDFs, or copy the trades into the tracker's columns
  columns: {date: [TransactionDate], action: [TransactionType], asset: [SecurityType]}

- name: a table of prices
  refuse: the books take transaction histories, lots and confirmations
  columns: {date: [Date, Time], price: [Close, Close/Last], field: [Open], amount: [High]}
