# kube-scheduler with its real plugins, on an API server in memory.
buildsOn: [kube, apiserver]
advice: To check your own plugin, give it to the suite in conform_test.go, as docs/plugins.md shows.
yours: conform_test.go
