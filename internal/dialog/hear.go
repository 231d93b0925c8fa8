package dialog

import (
	"time"

	"outcry/internal/events"
	"outcry/internal/voice"
	"outcry/internal/voice/intent"
)

// ear is what is known of the room.
type ear struct {
	// open holds the utterances that have begun and have no final transcript yet.
	open map[int]bool
	// stirredAt is the last time that someone began to speak or typed, or could have unheard.
	stirredAt time.Time
	wokenAt   time.Time
	// early is the turn made from a transcript that may yet change.
	early *Turn
}

func (d *Dialog) hear(event voice.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch event := event.(type) {
	case voice.Ready:
		d.state.Microphone, d.state.Speaker, d.state.Lost = event.Microphone, event.Speaker, ""
		d.setFlag(&d.state.Hearing, true)
		d.show(Line{Reply: Sayf("Listening on %s, and speaking on %s.", event.Microphone, event.Speaker)})
	case voice.Lost:
		d.loseEar(event.Cause)
	case voice.Trouble:
		d.options.Log.Warn().Msg(event.Text)
		d.show(Line{Reply: Reply{Text: event.Text}})
	case voice.SpeechStarted:
		d.ear.open[event.ID] = true
		// Over playback it may be Outcry's own voice, which only the transcript can tell.
		if !event.OverPlayback && event.At.After(d.ear.stirredAt) {
			d.ear.stirredAt = event.At
		}
		d.dropEarly()
	case voice.Transcript:
		if event.Final {
			d.hearFinal(event)
		} else {
			d.hearEarly(event)
		}
	}
}

// loseEar drops what was staged, since a "cancel" may have gone unheard.
func (d *Dialog) loseEar(cause string) {
	text := "Outcry cannot hear or speak, so type to it: " + Sentence(cause)
	if d.state.Hearing {
		if d.drop("The microphone was lost") {
			text += " The staged order was dropped."
		}
		d.question = nil
	}
	d.dropEarly()
	clear(d.ear.open)
	d.state.Lost = cause
	d.setFlag(&d.state.Hearing, false)
	d.options.Bus.Publish(events.Notice{At: time.Now(), Kind: events.KindHealth, Text: text})
}

func (d *Dialog) hearFinal(heard voice.Transcript) {
	delete(d.ear.open, heard.ID)
	if heard.Text != "" && heard.Start.After(d.ear.stirredAt) {
		d.ear.stirredAt = heard.Start
	}
	turn := d.spokenTurn(heard)
	if early := d.ear.early; early != nil && early.sameAs(turn) {
		d.ear.early = nil
		if early.begun {
			return
		}
		turn.prepared = early
	}
	d.dropEarly()
	if heard.Text == "" || !d.accept(turn) {
		turn.abandon()
	}
}

// hearEarly gets ahead during the rest of the pause. It changes nothing that a
// final transcript could not undo: it answers questions, and stops speech.
func (d *Dialog) hearEarly(heard voice.Transcript) {
	d.dropEarly()
	turn := d.spokenTurn(heard)
	if heard.Text == "" || !d.meantForUs(turn) {
		return
	}
	if heard.OverPlayback {
		if turn.Intent == intent.Stop || turn.Intent == intent.Cancel {
			d.mouth.hush()
		}
		return
	}
	handler, handled := d.handlers[turn.Intent]
	switch {
	case !handled || d.barred(turn) != "":
	case handler.kind == Asks && turn.Complete:
		d.ear.early = turn
		d.accept(turn)
	case handler.kind == Asks || handler.kind == Stages:
		d.ear.early = turn
		d.prepare(turn, handler.answer)
	}
}

func (d *Dialog) dropEarly() {
	if d.ear.early != nil {
		d.ear.early.abandon()
		d.ear.early = nil
	}
}

// prepare works out the reply and its sound, and shows and says nothing.
func (d *Dialog) prepare(turn *Turn, answer Handler) {
	ctx := turn.open(d.ctx)
	d.working.Go(func() {
		defer close(turn.replied)
		var speech voice.Speech
		turn.reply = d.safely(func() Reply {
			reply := answer(ctx, turn)
			speech.Text = reply.spoken()
			if offer := reply.Offer; offer != nil && offer.Preview != nil {
				speech = voice.Speech{Text: Reply{Text: offer.Preview(ctx)}.After(reply).spoken(), ReadBack: true}
			}
			return reply
		})
		if ctx.Err() == nil {
			d.voice.Prepare(speech)
		}
	})
}

// bargeIn is all that speech during playback can do, apart from halting,
// turning autopilot off and being told that it confirmed nothing.
func (d *Dialog) bargeIn(turn *Turn) (reply Reply, taken bool) {
	switch {
	case turn.Intent == intent.Mute || turn.Intent == intent.Quiet || turn.Intent == intent.Wake:
	case turn.Addressed || turn.answers || turn.Intent == intent.Amend:
		reply.Text = "Sorry, I was talking. Once more, please."
	default:
		return reply, false
	}
	d.mouth.hush()
	if d.order.is(reading) {
		d.drop(cutOff)
	}
	return reply, true
}
