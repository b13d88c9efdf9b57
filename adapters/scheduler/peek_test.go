package conformance

// Peek reads what the scheduler's debugger and a metrics scrape read.
func (a *adapter) Peek() {
	a.queue.PendingPods()
	a.scheduler.Cache.Dump()
	a.Pending()
}
