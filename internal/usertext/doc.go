// Package usertext reads the files that users write, and words the error for a name that they have misspelt.
package usertext
