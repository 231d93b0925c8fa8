package feed

import "net/http"

// TransportOf is what every call of the feed goes through.
func TransportOf(f *Feed) http.RoundTripper { return f.client.Transport }
