- name: Robinhood activity
  broker: Robinhood
  newest_first: true
  contract_in_description: true
  columns:
    {date: [Activity Date], symbol: [Instrument], description: [Description], action: [Trans Code], quantity: [Quantity], price: [Price], amount: [Amount]}
  optional: {settled: [Settle Date]}
  actions:
    - {match: '^([BS]T[OC]|OASGN|OEXCS)$', option: true}
    - {match: ^OEXP$, kind: expire}
    - {match: ^OASGN$, kind: assign}
    - {match: ^OEXCS$, kind: exercise}
    - {match: ^OCC$, kind: settlement}
    - {match: '^[BS]CXL$', kind: cancel}
    - {match: ^SS$, kind: trade, side: sell, effect: open}
    - {match: ^BC$, kind: trade, side: buy, effect: close}
    - {match: ^(SPL|SPR|SXCH|MRGS|MRGC|SOFF|SDIV|OCA|LIQ|WRLS)$, kind: reorg}
    - {match: ^CIL$, kind: in_lieu}
    - {match: ^ACATO$, side: sell}
    - {match: ^(ACATI|ACATO|REC|ITRF|CONV)$, kind: transfer}
    - {match: ^CDIV$, kind: dividend}
