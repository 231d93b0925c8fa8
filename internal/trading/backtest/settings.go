package backtest

import (
	"outcry/internal/market"
	"outcry/internal/notes/yamldoc"
)

// Settings is the "backtest" section of config.yaml.
type Settings struct {
	Cash  market.Price `yaml:"cash" json:"cash"`
	Costs Costs        `yaml:"costs" json:"costs"`
	Model Model        `yaml:"option_model" json:"option_model"`
}

// Costs are paid on the way in and again on the way out.
type Costs struct {
	// ShareSpread and OptionSpread are the ask less the bid, as a share of the price.
	ShareSpread  market.Fraction `yaml:"share_spread" json:"share_spread"`
	OptionSpread market.Fraction `yaml:"option_spread" json:"option_spread"`
	ShareFee     market.Price    `yaml:"share_fee" json:"share_fee"`
	ContractFee  market.Price    `yaml:"contract_fee" json:"contract_fee"`
}

// Validate names the first setting whose value makes no sense.
func (s *Settings) Validate() error {
	return yamldoc.InRange("",
		yamldoc.Number("cash", s.Cash.Float(), 1, 1e9),
		yamldoc.Share("costs.share_spread", s.Costs.ShareSpread, 0, 0.1),
		yamldoc.Share("costs.option_spread", s.Costs.OptionSpread, 0, 0.5),
		yamldoc.Number("costs.share_fee", s.Costs.ShareFee.Float(), 0, 1),
		yamldoc.Number("costs.contract_fee", s.Costs.ContractFee.Float(), 0, 100),
		yamldoc.Number("option_model.premium", s.Model.Premium, 0.5, 3),
		yamldoc.Number("option_model.skew", s.Model.Skew, 0, 0.5),
		yamldoc.Number("option_model.index_skew", s.Model.IndexSkew, 0, 0.5),
	)
}

// crossing is what a share loses each way: half the spread, and the fee.
func (c Costs) crossing(price market.Price) market.Price {
	return price.Scale(float64(c.ShareSpread)/2) + c.ShareFee
}

// OptionQuote puts a spread of at least two cents around a price.
func (c Costs) OptionQuote(mid market.Price) market.Quote {
	var half market.Price
	if c.OptionSpread > 0 {
		half = max(mid.Scale(float64(c.OptionSpread)/2), market.Cent)
	}
	return market.Quote{Bid: max(mid-half, 0), Ask: mid + half}
}
