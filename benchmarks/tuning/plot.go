package main

import (
	"bytes"
	"fmt"
	"image/color"
	"os"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	canvas "gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

var colours = []color.RGBA{{0, 114, 178, 255}, {120, 120, 120, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}}

// draw plots, for each example, the share of searches that are near enough after so many measurements.
func draw(path string, all []comparison) error {
	var plots []*plot.Plot
	for _, c := range all {
		p := plot.New()
		p.Title.Text, p.X.Label.Text, p.Y.Label.Text = fmt.Sprintf("%s, %s", c.name, c.gpu), "measurements", "seeds within 5% of the best, %"
		p.X.Scale, p.Legend.Top, p.Legend.Left = plot.LogScale{}, true, true
		var ticks plot.ConstantTicks
		for _, n := range []float64{1, 3, 10, 30, 100, 300, 1000} {
			ticks = append(ticks, plot.Tick{Value: n, Label: fmt.Sprint(n)})
		}
		p.X.Tick.Marker = ticks
		for i, strategy := range strategies {
			counts, steps := c.counts[strategy], plotter.XYs{{X: 1}}
			for done, count := range counts {
				steps = append(steps, plotter.XY{X: float64(count), Y: 100 * float64(done+1) / float64(len(counts))})
			}
			line, err := plotter.NewLine(steps)
			if err != nil {
				return err
			}
			line.StepStyle, line.Color, line.Width = plotter.PostStep, colours[i], vg.Points(2)
			p.Add(line)
			p.Legend.Add(string(strategy), line)
		}
		plots = append(plots, p)
	}
	svg := vgsvg.New(vg.Points(float64(360*len(plots))), vg.Points(260))
	whole := canvas.New(svg)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	for i, tile := range plot.Align([][]*plot.Plot{plots}, canvas.Tiles{Rows: 1, Cols: len(plots), PadX: 20, PadRight: 10, PadTop: 5, PadLeft: 5}, whole)[0] {
		plots[i].Draw(tile)
	}
	var text bytes.Buffer
	if _, err := svg.WriteTo(&text); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}
