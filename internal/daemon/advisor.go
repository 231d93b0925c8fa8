package daemon

import (
	"context"
	"errors"
	"sync"
	"time"

	"outcry/internal/advisor/llm"
	"outcry/internal/dialog"
	"outcry/internal/dialog/advice"
	"outcry/internal/dive"
	"outcry/internal/models/serving"
	"outcry/internal/robo"
	"outcry/internal/sleep"
)

const (
	checkModelsEvery = 30 * time.Second
	indexNotesEvery  = 5 * time.Minute
)

var errModelsOff = errors.New("the models are turned off")

// advising is the Daemon's parts that give judgement.
type advising struct {
	Advisor *dive.Advisor
	Robo    *robo.Trader
}

// asker waits for Ollama to start, or says why there are no models.
func (d *Daemon) asker() (*llm.Client, error) { return d.Advisor.Models() }

func (d *Daemon) wireAdvisor() error {
	d.Advisor = d.newAdvisor(d.Desk, d.startModels(true))
	d.registerAdvice()
	d.serveAdvice()
	if !d.NoModels {
		d.spawn("the watch on the models", d.keepModels)
		d.spawn("the index of the notes", d.indexNotes)
	}
	return nil
}

func (d *Daemon) newAdvisor(desk dive.Desk, models func() (*llm.Client, error)) *dive.Advisor {
	return &dive.Advisor{
		Desk: desk, Feed: d.Feed, Journal: dive.Journal{DB: d.Journal}, Theses: dive.Theses{Notes: d.Home.Notes()},
		Earnings: d.Earnings.Next, Now: d.Now, Models: models,
	}
}

func (d *Daemon) registerAdvice() {
	d.Robo = &robo.Trader{Desk: d.Desk, Advisor: d.Advisor, Bus: d.Bus}
	handlers := &advice.Handlers{Advisor: d.Advisor, Commands: d.Commands, Router: d.Router, Robo: d.Robo}
	handlers.Register(d.ctx, d.Dialog)
	d.onClose(func() { d.Robo.Stop(d.ctx) })
}

// startModels returns what finds or starts Ollama, on its first call.
func (d *Daemon) startModels(share bool) func() (*llm.Client, error) {
	var server *serving.Server
	start := sync.OnceValues(func() (client *llm.Client, err error) {
		if d.NoModels || d.ctx.Err() != nil {
			return nil, errModelsOff
		}
		if server, err = serving.Start(d.ctx, d.Home, d.Settings); err != nil {
			return nil, err
		}
		if share {
			if err := server.Share(d.Home); err != nil {
				d.Log.Warn().Err(err).Msg("sharing the model server")
			}
		}
		return llm.New(server.Config())
	})
	d.onClose(func() {
		// This waits for a start that is under way, and makes none now that the context has ended.
		if _, _ = start(); server != nil {
			server.Stop()
		}
	})
	return start
}

func (d *Daemon) keepModels(ctx context.Context) error {
	client, err := d.asker()
	if err == nil {
		client.Keep(ctx, checkModelsEvery, d.warn)
	} else if ctx.Err() == nil {
		d.warn(dialog.Sentence("there are no models, so no dives and no assistant: " + err.Error()))
	}
	return nil
}

// indexNotes leaves it to keepModels to say what is wrong with the models.
func (d *Daemon) indexNotes(ctx context.Context) error {
	// The first wait lets the larger models load before the small one.
	for wait := checkModelsEvery; sleep.For(ctx, wait); wait = indexNotesEvery {
		index, err := d.Advisor.Notes()
		if err == nil {
			err = index.Prepare(ctx)
		}
		if err != nil && ctx.Err() == nil {
			d.Log.Debug().Err(err).Msg("indexing the notes")
		}
	}
	return nil
}
