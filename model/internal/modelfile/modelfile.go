// Package modelfile reads and writes the bytes of a model file.
//
// The file is little-endian: the magic, the version (4 bytes), the header's length (4) and the header as JSON;
// then each tree as its number of nodes (4) and its nodes (16 each); then a CRC-32 (4) of all that came before.
package modelfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/coarsen/coarsen/model/internal/baseline"
	"github.com/coarsen/coarsen/model/internal/forest"
	"github.com/coarsen/coarsen/model/internal/stage"
)

// Version is the format that Encode writes.
const Version = 2

const (
	magic     = "coarsen model\n"
	wordBytes = 4
	nodeBytes = 16
)

// The reasons for refusing a file.
var (
	ErrNotModel = errors.New("not a coarsen model")
	ErrDamaged  = errors.New("damaged model")
	ErrNewer    = errors.New("model from a newer coarsen")
)

// Header is everything in a model but its trees.
type Header struct {
	Features     []string `json:"features"` // a node's Feature is an index into these
	Engine       int      `json:"engine"`
	GPUs         []string `json:"gpus"`
	DataHash     string   `json:"data_sha256"`
	Families     int      `json:"families"`
	Measurements int      `json:"measurements"`
	MinSpeedup   float64  `json:"min_speedup"`
	MinSavingUS  float64  `json:"min_saving_us"`
	// Tree is set if the last tree is the readable one, which is no part of the forest.
	Tree    *TreeRule         `json:"tree,omitempty"`
	Cascade *baseline.Cascade `json:"cascade,omitempty"`
}

// Trees is the rest of a model. Readable has a tree if the header has its rule.
type Trees struct {
	Static, Machine stage.Stage
	Readable        forest.Forest
}

// layout is the header as it is stored. The first stage's gain has the trees that the others leave, and comes first.
type layout struct {
	Header
	RiskTrees        int     `json:"risk_trees,omitempty"`
	MachineGainTrees int     `json:"machine_gain_trees,omitempty"`
	MachineRiskTrees int     `json:"machine_risk_trees,omitempty"`
	CostShare        float64 `json:"cost_share,omitempty"`
}

// split deals the file's trees out, from the last.
func (l *layout) split(all forest.Forest) (t Trees, ok bool) {
	readable := 0
	if l.Tree != nil {
		readable = 1
	}
	parts := [...]*forest.Forest{&t.Readable, &t.Machine.Risk, &t.Machine.Gain, &t.Static.Risk}
	for i, count := range [...]int{readable, l.MachineRiskTrees, l.MachineGainTrees, l.RiskTrees} {
		if count < 0 || count > len(all) {
			return Trees{}, false
		} else if count > 0 {
			all, *parts[i] = all[:len(all)-count], all[len(all)-count:]
		}
	}
	t.Static.Gain, t.Static.CostShare, t.Machine.CostShare = all, l.CostShare, l.CostShare
	return t, l.CostShare >= 0 && l.CostShare <= 1
}

// TreeRule says when the readable tree keeps the original.
type TreeRule struct {
	MinSpeedup  float64 `json:"min_speedup"`
	MinSavingUS float64 `json:"min_saving_us"`
}

// Encode gives the bytes of a model file.
func Encode(header Header, t Trees) ([]byte, error) {
	text, err := json.Marshal(layout{header, len(t.Static.Risk), len(t.Machine.Gain), len(t.Machine.Risk), t.Static.CostShare})
	if err != nil {
		return nil, fmt.Errorf("encoding the model's header: %w", err)
	}
	le := binary.LittleEndian
	data := le.AppendUint32([]byte(magic), Version)
	data = append(le.AppendUint32(data, uint32(len(text))), text...)
	for _, tree := range slices.Concat(t.Static.Gain, t.Static.Risk, t.Machine.Gain, t.Machine.Risk, t.Readable) {
		data = le.AppendUint32(data, uint32(len(tree)))
		for _, node := range tree {
			data = le.AppendUint64(data, math.Float64bits(node.Threshold))
			data = le.AppendUint32(data, math.Float32bits(node.Value))
			data = le.AppendUint16(le.AppendUint16(data, node.Feature), node.Left)
		}
	}
	return le.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// Decode reads a model file. Every walk of the trees that it returns ends, and stays within header.Features.
func Decode(data []byte) (Header, Trees, error) {
	var header layout
	var trees forest.Forest
	body, err := unwrap(data)
	if err != nil {
		return Header{}, Trees{}, err
	}
	text, body, ok := cutCounted(body, 1)
	if !ok || json.Unmarshal(text, &header) != nil {
		return Header{}, Trees{}, damaged("its header is unreadable")
	}
	nodes := make([]forest.Node, len(body)/nodeBytes)
	for len(body) > 0 {
		var packed []byte
		if packed, body, ok = cutCounted(body, nodeBytes); !ok || !decodeTree(nodes[:len(packed)/nodeBytes], packed, len(header.Features)) {
			return Header{}, Trees{}, damaged(fmt.Sprintf("tree %d is malformed", len(trees)))
		}
		trees, nodes = append(trees, nodes[:len(packed)/nodeBytes]), nodes[len(packed)/nodeBytes:]
	}
	parts, ok := header.split(trees)
	if !ok {
		return Header{}, Trees{}, damaged("its header does not fit its trees")
	}
	return header.Header, parts, nil
}

// unwrap checks the magic, the version and the checksum, and returns what lies between them.
func unwrap(data []byte) ([]byte, error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return nil, fmt.Errorf("%w: give a file that `coarsen train` wrote", ErrNotModel)
	}
	if len(rest) < 2*wordBytes {
		return nil, damaged("it is cut off")
	}
	if version := binary.LittleEndian.Uint32(rest); version > Version {
		return nil, fmt.Errorf("%w: its format is version %d and this build reads up to %d; update coarsen, or train again", ErrNewer, version, Version)
	}
	end := len(data) - wordBytes
	if binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, damaged("it does not match its checksum, so it was cut off or changed")
	}
	return rest[wordBytes : len(rest)-wordBytes], nil
}

// cutCounted cuts a count, and that many items of the given size, off data.
func cutCounted(data []byte, size uint64) (items, rest []byte, ok bool) {
	if len(data) < wordBytes {
		return nil, nil, false
	}
	length, data := uint64(binary.LittleEndian.Uint32(data))*size, data[wordBytes:]
	if length > uint64(len(data)) {
		return nil, nil, false
	}
	return data[:length], data[length:], true
}

func decodeTree(tree forest.Tree, packed []byte, features int) (ok bool) {
	le := binary.LittleEndian
	for i := range tree {
		b := packed[i*nodeBytes:][:nodeBytes]
		node := forest.Node{
			Threshold: math.Float64frombits(le.Uint64(b)), Value: math.Float32frombits(le.Uint32(b[8:])),
			Feature: le.Uint16(b[12:]), Left: le.Uint16(b[14:]),
		}
		if value := float64(node.Value); math.IsNaN(value) || math.IsInf(value, 0) {
			return false
		}
		if left := int(node.Left); left != 0 && (left <= i || left+1 >= len(tree) || int(node.Feature) >= features) {
			return false
		}
		tree[i] = node
	}
	return len(tree) > 0
}

func damaged(cause string) error {
	return fmt.Errorf("%w: %s; copy it again, or train again", ErrDamaged, cause)
}
