package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
)

func (a *app) init(ctx context.Context, args []string) (int, error) {
	spec, err := build.Parse(args[0])
	if err != nil {
		return noVerdict, err
	}
	advice, err := build.Init(ctx, spec, args[1], build.InitOptions{KubeVersion: a.flags.kubeVersion, Copy: a.flags.copy})
	if err != nil {
		return noVerdict, err
	}
	a.print(advice)
	return conforms, nil
}

func (a *app) rules(context.Context, []string) (int, error) {
	type row struct {
		Rule     string   `json:"rule"`
		Sentence string   `json:"sentence"`
		Symptoms []string `json:"symptoms"`
	}
	var list []row
	var table [][]string
	for _, rule := range check.All(build.SystemRules()...) {
		list = append(list, row{rule.Name, rule.Sentence, append([]string{}, rule.Symptoms...)})
		if table = append(table, []string{rule.Name, rule.Sentence}); a.flags.verbose && len(rule.Symptoms) > 0 {
			table = append(table, []string{"", "symptoms: " + strings.Join(rule.Symptoms, ", ")})
		}
	}
	if a.flags.json {
		return conforms, json.NewEncoder(os.Stdout).Encode(list)
	}
	a.print(report.Table(table))
	return conforms, nil
}

func (a *app) version(context.Context, []string) (int, error) {
	a.print(fmt.Sprintf("conform %s, built with %s\n", report.Release, runtime.Version()))
	return conforms, nil
}
