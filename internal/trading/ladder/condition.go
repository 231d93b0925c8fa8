package ladder

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

const maxConditionBytes = 500

var (
	percentage  = regexp.MustCompile(`([\d.]+) ?%`)
	comparisons = []string{"<", "<=", ">", ">=", "==", "!="}
	operators   = slices.Concat(comparisons, []string{"and", "or", "&&", "||", "+", "-", "*", "/"})
)

// Condition is an expression over the facts, such as "price > trim_above".
type Condition string

// UnmarshalText checks the expression, so that a mistake is reported at its line.
func (c *Condition) UnmarshalText(text []byte) error {
	*c = Condition(text)
	_, err := checkCondition(string(text))
	return err
}

// source respells the user's percentages and dollars for the expression parser.
func source(condition string) string {
	return percentage.ReplaceAllString(strings.ReplaceAll(condition, "$", ""), "${1}e-2")
}

type visitor func(node *ast.Node)

func (v visitor) Visit(node *ast.Node) { v(node) }

func namesIn(root ast.Node) (names []string) {
	ast.Walk(&root, visitor(func(node *ast.Node) {
		if name, ok := (*node).(*ast.IdentifierNode); ok {
			names = append(names, name.Value)
		}
	}))
	return names
}

// checkCondition admits only logic, comparisons and arithmetic that come to true or false.
func checkCondition(condition string) (names []string, err error) {
	if len(condition) > maxConditionBytes {
		return nil, fmt.Errorf("the condition is over %d characters long", maxConditionBytes)
	}
	tree, err := parser.Parse(source(condition))
	if err != nil {
		return nil, unreadable(condition, err)
	}
	if beyond := ast.Find(tree.Node, func(node ast.Node) bool { return !plain(node) }); beyond != nil {
		return nil, fmt.Errorf("%q goes beyond and, or, not, comparisons and arithmetic", condition)
	}
	names = namesIn(tree.Node)
	types := map[string]any{}
	for _, name := range names {
		types[name] = 0.0
	}
	types["intact"], types["held"] = false, false
	if _, err := expr.Compile(source(condition), expr.Env(types), expr.AsBool()); err != nil {
		return nil, unreadable(condition, err)
	}
	return names, nil
}

func plain(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.IdentifierNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.UnaryNode:
		return true
	case *ast.BinaryNode:
		return slices.Contains(operators, node.Operator)
	}
	return false
}

func unreadable(condition string, err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		err = errors.New(located.Message)
	}
	return fmt.Errorf("%q is not a condition: %w", condition, err)
}

// holds evaluates a checked condition. A comparison with a trigger that is off
// is false, and a fact is looked up only when the outcome depends on it.
func holds(condition string, off func(name string) bool, lookUp func(name string) (any, error)) (bool, error) {
	dropOff := visitor(func(node *ast.Node) {
		pair, ok := (*node).(*ast.BinaryNode)
		if ok && slices.Contains(comparisons, pair.Operator) && slices.ContainsFunc(namesIn(pair), off) {
			ast.Patch(node, &ast.BoolNode{})
		}
	})
	onDemand := visitor(func(node *ast.Node) {
		if name, ok := (*node).(*ast.IdentifierNode); ok {
			ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: "fact"}, Arguments: []ast.Node{&ast.StringNode{Value: name.Value}}})
		}
	})
	fact := expr.Function("fact", func(name ...any) (any, error) { return lookUp(fmt.Sprint(name[0])) })
	program, err := expr.Compile(source(condition), fact, expr.Patch(dropOff), expr.Patch(onDemand), expr.Optimize(false))
	if err != nil {
		return false, unreadable(condition, err)
	}
	result, err := expr.Run(program, nil)
	if located, ok := errors.AsType[*file.Error](err); ok {
		return false, errors.New(located.Message)
	}
	return result == true, err
}
