package web

import (
	"context"
	"errors"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"slices"

	"outcry/internal/jobs"
	"outcry/internal/lab/report"
)

const (
	jobsShown    = 8
	reportsShown = 100
	// reportPolicy lets a report have its own styles, and keeps it from the dashboard's origin.
	reportPolicy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src 'self'; frame-ancestors 'none'"
)

type researchPage struct {
	Jobs    []jobs.Job
	Reports []report.Entry
	Loading bool
	Problem error
}

func (s *Server) researchPage(context.Context, visit) (page, error) {
	all, reports := s.Jobs.List(), s.sources.reports.Peek(only{})
	slices.Reverse(all)
	shown := researchPage{Reports: reports.Value[:min(len(reports.Value), reportsShown)], Loading: !reports.Known, Problem: reports.Err}
	for at, job := range all {
		if at < jobsShown || job.State == jobs.Running {
			shown.Jobs = append(shown.Jobs, job)
		}
	}
	return page{"research", shown}, nil
}

func (s *Server) reportFile(w http.ResponseWriter, r *http.Request) error {
	id, name := r.PathValue("id"), r.PathValue("file")
	content, err := s.Shelf.Read(id, name)
	if errors.Is(err, fs.ErrNotExist) {
		return mistake("there is no such report")
	} else if err != nil {
		return err
	}
	if name == report.PageFile {
		w.Header().Set("Content-Security-Policy", reportPolicy)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
	} else {
		attach(w, id+path.Ext(name))
	}
	_, err = w.Write(content)
	return err
}

func attach(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
