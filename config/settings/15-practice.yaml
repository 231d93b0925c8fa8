# The built-in practice broker: a simulated market with simulated money.
practice:
  # These two take effect when the practice account is first opened.
  cash: 100000
  seed: 1
  # When false, the practice market is open at any hour of any day.
  follow_calendar: false
  # The share of orders that fill in two parts, a second apart.
  partial_fills: 10%
