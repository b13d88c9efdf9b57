# The whole of kube-scheduler, on a fake API server.
buildsOn: [kube, apiserver]
advice: ""
