// Command hack measures how well the suite finds bugs. Run it from the root of the module:
//
//	go run ./hack mutants      how fast the suite catches each mutant of impl; it fails if one survives
//	go run ./hack pairs        whether one mutant's known findings hide a second mutant that fails with the same id
//	go run ./hack mechanical   which generated mutants of kube-scheduler's queue the suite kills, and which upstream's tests kill
//
// Each subcommand lists its flags with -help.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
)

var commands = map[string]struct {
	flags *flag.FlagSet
	run   func(context.Context) error
}{
	"mutants":    {mutantsFlags, runMutants},
	"pairs":      {pairsFlags, runPairs},
	"mechanical": {mechanicalFlags, runMechanical},
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 || commands[os.Args[1]].run == nil {
		log.Fatal("usage: go run ./hack mutants|pairs|mechanical [flags]")
	}
	command := commands[os.Args[1]]
	_ = command.flags.Parse(os.Args[2:]) // Parse exits on an error.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := command.run(ctx)
	if stop(); err != nil {
		log.Fatal(err)
	}
}
