package transform

// firstToWait is the architecture from which a kernel can wait for the grid before it.
const firstToWait = 90

// WithEarly returns the config with that field set.
func (c Config) WithEarly(early bool) Config {
	c.Early = early
	return c
}

// checkEarly refuses a kernel that cannot be started before the one ahead of it has ended.
func (p *Plan) checkEarly() error {
	module := p.kernel().Source().Module()
	switch {
	case module.Target.SM < firstToWait || module.IsOpenCL() || module.Version.Before(7, 8):
		return p.refuse("an early start needs CUDA code for sm_%d or later", firstToWait)
	case p.Launches():
		return p.refuse("a kernel that launches others is not started early")
	case p.kernel().Needs().Resident:
		return p.refuse("all its blocks may have to be resident at once, and the kernel before it would still hold some of the GPU")
	case p.kernel().Calls().Find(isWait) != nil:
		return p.refuse("it has a wait of its own for the kernel before it")
	}
	return nil
}
