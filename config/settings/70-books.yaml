# Covered-call records.
books:
  # Accounts whose gains are not taxed, by words of their names, such as
  # "Schwab 123". Names with IRA, Roth, 401k or HSA in them need no listing.
  sheltered: []
  # The deltas that the three suggested calls aim at. Their expiry, open
  # interest and bid-ask width follow covered_calls in notes/strategy.md.
  deltas: {conservative: 0.15, balanced: 0.30, aggressive: 0.42}
