package feed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	usualTimeout  = 10 * time.Second
	maxReplyBytes = 64 << 20
)

// ErrGarbled marks a reply that is cut off or lacks what it must hold.
var ErrGarbled = errors.New("the broker's reply is garbled or incomplete")

// StatusError is a reply other than success. Message is empty unless the body was Alpaca's own.
type StatusError struct {
	Status        int      `json:"-"`
	Code          int      `json:"code"`
	Message       string   `json:"message"`
	RelatedOrders []string `json:"related_orders"`
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("the broker answered %d: %s", e.Status, cmp.Or(e.Message, http.StatusText(e.Status)))
}

// RoundTripFunc makes a function a transport.
type RoundTripFunc func(*http.Request) (*http.Response, error)

// RoundTrip calls the function.
func (f RoundTripFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// Exchange makes one attempt within the timeout and reads the reply whole.
// Any status but success is a *StatusError, so the SDK never sees one to retry
// or a redirect to follow. The SDK reads null, and an object without its list,
// as an empty list; here they are ErrGarbled.
func (e Endpoint) Exchange(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(request.Context(), cmp.Or(e.Timeout, usualTimeout))
	defer cancel()
	response, err := e.send(request.Clone(ctx))
	if err != nil {
		return nil, err
	}
	body, err := readBody(response)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusNoContent && !holdsItsContent(request.URL.Path, body) {
		return nil, ErrGarbled
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// Stream opens a GET of the trading host that lasts as long as the context.
func (e Endpoint) Stream(ctx context.Context, path string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.TradingURL+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := e.send(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(&StatusError{Status: response.StatusCode}, response.Body.Close())
	}
	return response.Body, nil
}

func readBody(response *http.Response) ([]byte, error) {
	body := bytes.NewBuffer(make([]byte, 0, min(max(response.ContentLength, 0), maxReplyBytes)+bytes.MinRead))
	_, err := body.ReadFrom(io.LimitReader(response.Body, maxReplyBytes))
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 {
		return body.Bytes(), nil
	}
	failure := &StatusError{Status: response.StatusCode}
	if json.Unmarshal(body.Bytes(), failure) != nil {
		failure = &StatusError{Status: response.StatusCode}
	}
	return nil, failure
}

// envelopes names the member that holds each kind of reply's content, by the end of its path.
var envelopes = [][2]string{
	{"/quotes/latest", `"quotes"`}, {"/trades/latest", `"trades"`}, {"/bars", `"bars"`}, {"/news", `"news"`},
	{"/corporate-actions", `"corporate_actions"`}, {"/options/contracts", `"option_contracts"`},
}

func holdsItsContent(path string, body []byte) bool {
	member := ""
	if strings.Contains(path, "/options/snapshots") {
		member = `"snapshots"`
	}
	for _, envelope := range envelopes {
		if strings.HasSuffix(path, envelope[0]) {
			member = envelope[1]
		}
	}
	_, content, _ := bytes.Cut(body, []byte(member))
	content = bytes.TrimLeft(content, ": \t\r\n")
	return len(content) > 0 && (content[0] == '{' || content[0] == '[')
}

// GetJSON is the direct call for what the SDK lacks.
func GetJSON(client *http.Client, address string, query url.Values, into any) error {
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	response, err := client.Get(address)
	if err != nil {
		return err
	}
	return errors.Join(json.NewDecoder(response.Body).Decode(into), response.Body.Close())
}

// Cause drops the address that net/http puts before an error, which cannot be
// read aloud. Any error that did not come from the transport came from decoding.
func Cause(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %.80s", ErrGarbled, err.Error())
}
