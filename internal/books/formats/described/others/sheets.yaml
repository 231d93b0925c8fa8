- name: tracker
  by_hand: true
  columns:
    right: [Call/Put]
    underlying: [Underlying_Ticker]
    action: [Action_(STO/BTC/Expire/Assign), Action]
    expiry: [Expiration_Date]
    strike: [Strike]
    quantity: [Contracts]
    price: [Premium_per_Contract]
    date: [Trade_Date]
  optional:
    trade_id: [Trade_ID]
    action_id: [Action_ID]
    account: [Account]
    symbol: [Option_Symbol]
    delta: [Delta]
    iv30: [IV30]
    fees_each: [Fees_per_Contract]
    amount: [Net_Cash]
    settled: [Settle_Date]
    reference: [Broker_Confirmation]
    lot_id: [Linked_Lot_ID]
    shares: [Assign_Quantity_Shares]
    fees: [Assign_Fees_(USD)]
    basis_each: [Assign_Delivered_Lot_Basis_Per_Share]
    term: [Assign_Gain_(LT/ST)]
    description: [Notes]

- name: sheet of lots
  by_hand: true
  kind: open_lot
  columns:
    symbol: [Symbol, Ticker, Underlying_Ticker, Stock]
    quantity: [Shares, Quantity, Qty, Quantity_Shares]
    acquired: [Acquired, Date Acquired, Acquired Date, Acquisition Date, Purchase Date, Date Purchased, Purchased, Open Date, Buy Date, Bought, Date]
  optional:
    account: [Account, Account Name]
    number: [Account Number]
    lot_id: [Lot_ID, Lot]
    date: [As_Of]
    basis: [Cost_Basis, Cost Basis Total, Total Cost Basis, Total Cost, Total Basis, Basis, Cost]
    basis_each:
      [Basis_Per_Share, Cost Per Share, Cost Basis Per Share, Cost/Share, Unit Cost, Average Cost Basis, Average Cost, Purchase Price, Price Paid, Price Per Share, Price]
    # A sheet with this column is a history, and is refused as one.
    side: [Action, Side, Buy/Sell, Transaction Type, Trans Code, Activity]
