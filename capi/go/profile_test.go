package textmill_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	tm "textmill"
)

func csvRows(content string) *tm.Dataset {
	return must(tm.DatasetFromBytes([]byte(content), "rows.csv"))
}

func profileOf(content string, extras tm.ProfileExtras) *tm.Profile {
	return must(tm.NewProfile(context.Background(), csvRows(content), extras, tm.ProfileOptions{}))
}

func TestSavedShardsMergeIntoTheWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shard.profile")
	equal(t, profileOf("n\n1\n2\n", tm.ProfileExtras{}).Save(path), nil)
	second := must(tm.ProfileFromBytes(must(profileOf("n\n6\n", tm.ProfileExtras{}).Bytes())))
	merged := must(must(tm.MergeProfiles(must(tm.LoadProfile(path)), second)).Report(tm.ReportOptions{}))
	equal(t, merged, must(profileOf("n\n1\n2\n6\n", tm.ProfileExtras{}).Report(tm.ReportOptions{})))
	equal(t, strings.Contains(merged, `"variance":7.0`), true)

	second.Close()
	fails(t, errorOf(tm.MergeProfiles(second)), tm.ErrClosed, "closed")
}

func TestAnotherSplitAsksForFindings(t *testing.T) {
	train := profileOf("text\nmoon\n", tm.ProfileExtras{Against: csvRows("text\nMoon\n")})
	equal(t, strings.Contains(must(train.Report(tm.ReportOptions{})), `"leakage"`), true)
	equal(t, strings.Contains(must(train.Report(tm.ReportOptions{Style: tm.StyleHTML})), "<html"), true)
}
