package earnings

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"outcry/internal/config"
	"outcry/internal/market"
)

var today = market.NewDate(2027, 1, 4)

func write(t *testing.T, name, text string) (path string) {
	path = filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestTheShippedNoteHoldsNoDates(t *testing.T) {
	home := config.HomeIn(t.TempDir(), t.TempDir())
	require.NoError(t, home.Prepare())
	calendar, err := Open(home.Notes())
	require.NoError(t, err)
	require.Empty(t, calendar.Upcoming(0))
}

func TestABadLineIsNamedAndTheRestAreKept(t *testing.T) {
	for _, bad := range []string{"- AAPL 1/28/2027", "- AAPL January 28", "AAPL: 2027-02-30"} {
		path := write(t, "earnings.md", "\ufeffIn 2027:\r\n"+bad+"\r\n- nvda 2027-05-26\r\nNVDA: 2027-02-24 after the close\r\n")
		calendar, err := Open(filepath.Dir(path))
		require.ErrorContains(t, err, "earnings.md:2:")
		require.Equal(t, "2027-02-24", calendar.Next("NVDA", today).String())
		require.Equal(t, "2027-05-26", calendar.Next("NVDA", market.NewDate(2027, 2, 25)).String())
		require.Zero(t, calendar.Next("AAPL", today))
	}
}

func TestANewDateReplacesOnlyItsOwnQuarter(t *testing.T) {
	path := write(t, "earnings.md", "Mine.\n- NVDA 2027-02-24\n- NVDA 2027-05-26\n- F 2027-02-09 early")
	calendar, err := Open(filepath.Dir(path))
	require.NoError(t, err)
	require.NoError(t, calendar.Add(Report{"NVDA", market.NewDate(2027, 2, 17)}, Report{"F", market.NewDate(2027, 2, 9)}))
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "Mine.\n- NVDA 2027-05-26\n- F 2027-02-09 early\n- NVDA 2027-02-17\n", string(text))
}

func TestWhatIsAddedIsThereAfterARestart(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		report := Report{rapid.SampledFrom([]string{"F", "BRK.B", "ON"}).Draw(t, "symbol"), today.AddDays(rapid.IntRange(0, 400).Draw(t, "days"))}
		calendar, _ := Open(folder)
		require.NoError(t, calendar.Add(report))
		calendar, err := Open(folder)
		require.NoError(t, err)
		require.Equal(t, report.Date, calendar.Next(report.Symbol, report.Date.AddDays(1-sameQuarterDays)))
	})
}

func TestReadFileAccountsForEveryRow(t *testing.T) {
	file, err := ReadFile(write(t, "dates.csv", "Ticker;Name;Report Date\nnvda;Nvidia;2/24/2027\nBRK-B;B;2/27/2027\nF;Ford;10/28/2026\nAAPL;Apple;\n=1+1;x;3/1/2027\n"), today)
	require.NoError(t, err)
	require.Equal(t, []Report{{"NVDA", market.NewDate(2027, 2, 24)}, {"BRK.B", market.NewDate(2027, 2, 27)}}, file.Reports)
	require.Equal(t, []int{5, 1, 2}, []int{file.Rows, file.Past, len(file.Rejected)})
}

func FuzzLine(f *testing.F) {
	f.Add("- NVDA 2027-02-24")
	f.Fuzz(func(t *testing.T, line string) {
		if report, ok := parseLine(line); ok && report.Date != 0 {
			again, _ := parseLine("- " + report.Symbol + " " + report.Date.String())
			require.Equal(t, report, again)
		}
	})
}
