package yamldoc

import "fmt"

// Bound is the outcome of checking one key's range; it is nil for a value inside it.
type Bound *KeyError

// Number checks that a key's value lies from least to most.
func Number[T ~int | ~int64 | ~float64](key string, value, least, most T) Bound {
	if value >= least && value <= most {
		return nil
	}
	return &KeyError{Key: key, Problem: fmt.Sprintf("is %v; it must be from %v to %v", value, least, most)}
}

// Share is Number for a fraction, where a forgotten percent sign is the usual slip.
func Share[T ~float64](key string, value, least, most T) Bound {
	bound := Number(key, value, least, most)
	if bound != nil && value >= 1 && value/100 <= most {
		bound.Problem += fmt.Sprintf(" (did you mean %v?)", value/100)
	}
	return bound
}

// InRange is the first failed bound, with prefix put before its key.
func InRange(prefix string, bounds ...Bound) error {
	for _, bound := range bounds {
		if bound != nil {
			return KeyError{Key: prefix + bound.Key, Problem: bound.Problem}
		}
	}
	return nil
}
