// Package audit holds the tests that look at the project as a whole: which
// package may import which, and that each safety guard has a test which fails without it.
package audit
