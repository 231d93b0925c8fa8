package events_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/events"
)

func TestSubscribersGetTheirOwnTypeUntilTheyStop(t *testing.T) {
	var bus events.Bus
	notices, stop := events.Subscribe[events.Notice](&bus, 4)
	everything, _ := events.Subscribe[any](&bus, 4)
	bus.Publish(7)
	bus.Publish(events.Notice{Text: "first"})
	stop()
	bus.Publish(events.Notice{Text: "second"})

	require.Equal(t, "first", (<-notices).Text)
	require.Empty(t, notices)
	require.Len(t, everything, 3)
}

func TestAFullSubscriberHoldsNobodyUp(t *testing.T) {
	var bus events.Bus
	stalled, _ := events.Subscribe[int](&bus, 1)
	keen, _ := events.Subscribe[int](&bus, 3)
	for number := range 3 {
		bus.Publish(number)
	}
	require.Len(t, stalled, 1)
	require.Len(t, keen, 3)
}
