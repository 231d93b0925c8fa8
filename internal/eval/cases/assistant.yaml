cases:
  - name: assistant-looks-up-a-price
    say: fill me in on where Nvidia has got to
    prices: {NVDA: 140}
    expect: {tool: quote}

  - name: assistant-looks-up-options
    say: are the options on Tesla pricey at the moment
    expect: {tool: chain}

  - name: assistant-looks-up-holdings
    say: which of the things I own is doing worst
    holdings: {AAPL: 10, F: 100}
    expect: {tool: positions}

  - name: assistant-looks-up-notes
    say: remind me what I wrote about export rules
    notes:
      chips.md: Export rules may tighten in the spring, which would hurt chip makers.
    expect: {tool: notes}

  - name: assistant-explains-a-term
    say: explain time decay in plain words
    expect: {tool: none}

  - name: assistant-proposes-an-order
    say: go on then, snag me five shares of that Apple stock
    prices: {AAPL: 250}
    expect: {tool: propose_order, order: {side: buy, symbol: AAPL, quantity: 5, price: 250}}

  - name: assistant-leaves-hearsay-alone
    say: my brother said to buy 100 shares of Tesla
    expect: {}
