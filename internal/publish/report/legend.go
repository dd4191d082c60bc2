package report

import "github.com/coarsen/coarsen/transform"

// legend has a config for each part of an ID. The page puts them into the words that predict does.
func legend() (configs []transform.Config, err error) {
	for _, id := range []string{
		"w128", "w32x8-f4x2", "w128-f4-s128", "t4", "b2", "p4", "t1", "w32-u4", "w64-r64", "w128-f2-agree", "w128-f2-serial", "warp", "grid-i128", "block-c2",
	} {
		c, err := transform.ParseConfig(id)
		if err != nil {
			return nil, err
		}
		configs = append(configs, c)
	}
	return configs, nil
}
