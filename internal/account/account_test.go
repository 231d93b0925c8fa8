package account

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"outcry/internal/config"
	"outcry/internal/market"
)

var testKeys = Keys{ID: "PKTESTID", Secret: "hunter2hunter2"}

func newHome(t *testing.T) config.Home {
	withEnvironmentKeys(t, Keys{})
	home := config.HomeIn(t.TempDir(), t.TempDir())
	require.NoError(t, home.Prepare())
	return home
}

func withEnvironmentKeys(t *testing.T, keys Keys) {
	t.Setenv(keyIDVariable, keys.ID)
	t.Setenv(secretVariable, keys.Secret)
	environmentKeys = takeEnvironmentKeys()
}

func choose(home config.Home) (Choice, error) {
	all, err := config.Load(home)
	if err != nil {
		return Choice{}, err
	}
	return Choose(home, all)
}

func requireKind(t *testing.T, home config.Home, wanted market.AccountKind) {
	t.Helper()
	choice, err := choose(home)
	require.NoError(t, err)
	require.Equal(t, wanted, choice.Kind)
}

func TestKeysMeanPaperAndLosingThemIsAnError(t *testing.T) {
	home := newHome(t)
	requireKind(t, home, market.Practice)
	withEnvironmentKeys(t, testKeys)
	requireKind(t, home, market.Paper)
	withEnvironmentKeys(t, Keys{})
	_, err := choose(home)
	require.ErrorIs(t, err, ErrNoKeys)
}

func TestHalfAKeyPairIsAnError(t *testing.T) {
	home := newHome(t)
	withEnvironmentKeys(t, Keys{ID: testKeys.ID})
	_, err := choose(home)
	require.ErrorContains(t, err, "both the key id and the secret")
}

func TestLiveNeedsTheTypedAcknowledgement(t *testing.T) {
	home := newHome(t)
	require.NoError(t, SaveKeys(home, market.Live, testKeys))
	requireKind(t, home, market.Practice)
	require.ErrorContains(t, Record(home, market.Live, "yes"), "the account is unchanged")
	requireKind(t, home, market.Practice)

	require.NoError(t, Record(home, market.Live, Acknowledgement+".\n"))
	requireKind(t, home, market.Live)

	require.NoError(t, Record(home, market.Practice, ""))
	require.NoError(t, config.Set(home, "live", section, "kind"))
	_, err := choose(home)
	require.ErrorContains(t, err, "needs your typed acknowledgement")
}

func TestKeysLeaveTheEnvironmentAndNeverPrint(t *testing.T) {
	home := newHome(t)
	t.Setenv("APCA_API_BASE_URL", "http://127.0.0.1:1")
	withEnvironmentKeys(t, testKeys)
	choice, err := choose(home)
	require.NoError(t, err)
	require.Equal(t, testKeys, choice.Keys)
	encoded, err := json.Marshal([]any{choice, choice.Keys})
	require.NoError(t, err)
	shown := fmt.Sprintf("%v %+[1]v %#[1]v %s %s", choice, encoded, os.Environ())
	for _, hidden := range []string{testKeys.ID, testKeys.Secret, "APCA_API_BASE_URL"} {
		require.NotContains(t, shown, hidden)
	}
}

func TestTheKeysFileMustBePrivateAndIsNeverQuoted(t *testing.T) {
	home := newHome(t)
	require.NoError(t, SaveKeys(home, market.Paper, testKeys))
	requireKind(t, home, market.Paper)
	require.NoError(t, os.Chmod(home.Keys(), 0o644))
	_, err := choose(home)
	require.ErrorContains(t, err, "chmod 600")

	require.NoError(t, os.Chmod(home.Keys(), 0o600))
	require.NoError(t, os.WriteFile(home.Keys(), []byte("paper:\n  "+testKeys.Secret+": x\n"), 0o600))
	_, err = choose(home)
	require.ErrorContains(t, err, "must hold")
	require.NotContains(t, err.Error(), testKeys.Secret)
}

func TestKeysGoToNoStandInOffThisMachine(t *testing.T) {
	home := newHome(t)
	for _, address := range []string{"http://broker.invalid", "http://127.0.0.1.invalid", "http://127.0.0.1@broker.invalid", "127.0.0.1"} {
		require.NoError(t, config.Set(home, address, section, "loopback_url"))
		_, err := choose(home)
		require.ErrorContains(t, err, "loopback_url must be like", address)
	}
}

func TestOneProcessHoldsAHomeAndAnAccount(t *testing.T) {
	first := newHome(t)
	second := config.HomeIn(t.TempDir(), first.Cache)
	paper, practice := Choice{Kind: market.Paper, Keys: testKeys}, Choice{Kind: market.Practice}
	release, err := paper.Lock(first)
	require.NoError(t, err)
	_, err = practice.Lock(first)
	require.ErrorIs(t, err, ErrInUse)
	_, err = paper.Lock(second)
	require.ErrorIs(t, err, ErrInUse)

	release()
	release, err = paper.Lock(second)
	require.NoError(t, err)
	release()
}
