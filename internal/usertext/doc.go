// Package usertext finds and reads the files that users write, and builds the error for a misspelt name.
package usertext
