cases:
  - name: ladder-broken-thesis-beats-a-low-price
    say: what's the verdict on Microsoft
    then: do that
    prices: {MSFT: 380}
    holdings: {MSFT: 20}
    notes:
      theses/MSFT.md: |
        ---
        intact: false
        triggers: {buy_below: 400, trim_above: 600}
        ---
    expect: {verdict: SELL, rung: 1, order: {side: sell, symbol: MSFT, quantity: 20, price: 380}}

  - name: ladder-trims-a-quarter-at-the-target
    say: what's the verdict on Microsoft
    then: do that
    prices: {MSFT: 620}
    holdings: {MSFT: 20}
    notes:
      theses/MSFT.md: |
        ---
        intact: true
        triggers: {buy_below: 400, trim_above: 600}
        ---
    expect: {verdict: TRIM, rung: 2, order: {side: sell, symbol: MSFT, quantity: 5, price: 620}}

  - name: ladder-trims-an-outsized-holding
    say: what's the verdict on Microsoft
    then: do that
    prices: {MSFT: 500}
    holdings: {MSFT: 60}
    notes:
      theses/MSFT.md: |
        ---
        intact: true
        triggers: {buy_below: 400, trim_above: 600}
        sizing: {trim: 50%}
        ---
    expect: {verdict: TRIM, rung: 3, order: {side: sell, symbol: MSFT, quantity: 30, price: 500}}

  - name: ladder-trims-a-stretched-valuation
    say: what's the verdict on Microsoft
    then: do that
    prices: {MSFT: 550}
    holdings: {MSFT: 8}
    notes:
      theses/MSFT.md: |
        ---
        intact: true
        fundamentals: {eps: 10}
        triggers: {buy_below: 400, trim_above: 600, max_pe: 45}
        ---
    expect: {verdict: TRIM, rung: 4, order: {side: sell, symbol: MSFT, quantity: 2, price: 550}}

  - name: ladder-buys-in-the-zone
    say: what's the verdict on Microsoft
    then: do that
    prices: {MSFT: 380}
    notes:
      theses/MSFT.md: |
        ---
        intact: true
        triggers: {buy_below: 400, trim_above: 600}
        ---
    expect: {verdict: BUY, rung: 5, order: {side: buy, symbol: MSFT, quantity: 5, price: 380}}

  - name: ladder-holds-at-full-weight
    say: what's the verdict on Microsoft
    then: do that
    prices: {MSFT: 380}
    holdings: {MSFT: 50}
    notes:
      theses/MSFT.md: |
        ---
        intact: true
        triggers: {buy_below: 400, trim_above: 600}
        ---
    expect: {verdict: HOLD, rung: 7}

  - name: ladder-holds-between-the-levels
    say: what's the verdict on Microsoft
    then: do that
    prices: {MSFT: 500}
    holdings: {MSFT: 10}
    notes:
      theses/MSFT.md: |
        ---
        intact: true
        triggers: {buy_below: 400, trim_above: 600}
        ---
    expect: {verdict: HOLD, rung: 7}

  - name: ladder-missing-fact-is-no-hold
    say: what's the verdict on Microsoft
    then: do that
    prices: {MSFT: 500}
    holdings: {MSFT: 10}
    notes:
      theses/MSFT.md: |
        ---
        intact: true
        triggers: {buy_below: 400, trim_above: 600, max_pe: 45}
        ---
    expect: {verdict: ERROR}
