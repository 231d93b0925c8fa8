# Portfolio breakers. Each counts the new order and all working ones, and none
# ever refuses an exit. Sizes are fractions of equity, written 0.03 or 3%.
breakers:
  orders_per_minute: 6
  orders_per_day: 60
  open_positions: 20
  # Shares at their value, options at the most they can lose, and cash-secured
  # puts at the cash they reserve. Above 100% means borrowing.
  gross_exposure: 100%
  exposure_per_underlying: 35%
  exposure_per_group: 60%
  # Losing this much since the last close trips the kill switch.
  daily_loss: 3%
  # Long-term holdings, left out of the breakers and of "close everything".
  core: []
  # Names that tend to move together.
  groups:
    chips: [NVDA, AMD, AVGO, INTC, MU, TSM, QCOM, ARM, ASML, AMAT, LRCX, MRVL, SMCI, SMH, SOXX, SOXL]
    big_tech: [AAPL, MSFT, GOOGL, GOOG, AMZN, META, QQQ, TQQQ, XLK]
    broad_market: [SPY, VOO, IVV, VTI, DIA, IWM]
    banks: [JPM, BAC, WFC, C, GS, MS, XLF, KRE]
    energy: [XOM, CVX, COP, OXY, SLB, XLE, USO]
    crypto: [COIN, MSTR, MARA, RIOT, IBIT]
