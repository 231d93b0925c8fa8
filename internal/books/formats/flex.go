package formats

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// flexTables turns an IBKR Flex query's XML into tables: each element is a
// row, and its attributes are the columns. It also gives the XML line of each row.
func flexTables(content []byte) (_ []byte, lines []int, _ error) {
	if !bytes.Contains(content[:min(len(content), 1024)], []byte("<Flex")) {
		return nil, nil, errors.New("it is a web page or XML, but not an IBKR Flex query; download the history as CSV")
	}
	var tables bytes.Buffer
	out, in := csv.NewWriter(&tables), xml.NewDecoder(bytes.NewReader(content))
	var header []string
	for {
		token, err := in.Token()
		if errors.Is(err, io.EOF) {
			out.Flush()
			return tables.Bytes(), lines, out.Error()
		}
		if err != nil {
			return nil, nil, fmt.Errorf("it is cut off or damaged: %w", err)
		}
		element, opens := token.(xml.StartElement)
		if !opens || len(element.Attr) == 0 {
			continue
		}
		names, cells := []string{"FlexElement"}, []string{element.Name.Local}
		for _, attribute := range element.Attr {
			names, cells = append(names, attribute.Name.Local), append(cells, strings.ReplaceAll(attribute.Value, "\n", " "))
		}
		line, _ := in.InputPos()
		if lines = append(lines, line); !slices.Equal(names, header) {
			header, lines = names, append(lines, line)
			_ = out.Write(names) // a failure is kept for Error
		}
		_ = out.Write(cells)
	}
}
