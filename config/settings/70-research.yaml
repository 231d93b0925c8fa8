# Backtests. The strategy itself comes from notes/strategy.md.
backtest:
  cash: 100000
  # Paid on the way in and again on the way out: half the spread, and the fee.
  costs:
    share_spread: 0.1%
    share_fee: 0.001
    option_spread: 4%        # at least two cents; a chain file's own spreads replace it
    contract_fee: 0.10
  # Prices options where there are no real ones: realised volatility times the
  # premium, and higher by the skew for each deviation that a strike lies lower.
  option_model:
    premium: 1.1
    skew: 0.1
    index_skew: 0.3

# The optimizer and the research loop.
research:
  rounds: 4
  # The latest share of the sessions, which no search sees.
  lock_box: 20%
  # Once a lock-box has been tested, this many new sessions make the next one.
  fresh_sessions: 250
  # The allow-list: the only values that the model can pick, and those that
  # "optimize" samples when it is given no grid. A parameter that is not listed
  # stays as the strategy note has it.
  allowed:
    entry:
      kind: [crossover, breakout]
      fast: [5, 10, 15, 20, 30, 50]
      slow: [30, 50, 60, 100, 150, 200]
      lookback: [10, 20, 40, 55, 100]
      rsi_max: [70, 80, 100]
    shares:
      stop: [2%, 3%, 5%, 8%, 12%]
      target: [none, 5%, 10%, 15%, 25%]
      trail: [none, 5%, 10%]
      max_days_held: [0, 10, 30, 90]
    long_options:
      days_out: [21, 30, 45, 60]
      delta: [0.3, 0.4, 0.5, 0.6]
      stop: [30%, 50%, 70%]
      target: [50%, 100%, 200%]
    verticals:
      days_out: [21, 30, 45]
      delta: [0.4, 0.5, 0.6]
      width: [2%, 5%]
      stop: [50%, 70%]
      target: [50%, 80%]
    credit_verticals:
      days_out: [21, 30, 45]
      outer_delta: [0.15, 0.25, 0.35]
      width: [2%, 5%]
      credit_stop: [100%, 200%]
      credit_target: [50%, 75%]
    covered_calls:
      days_out: [35, 42, 60]
      delta: [0.2, 0.3, 0.4]
      target: [none, 50%, 80%]
