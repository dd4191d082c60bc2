package cache

import (
	"bytes"
	"encoding/gob"
)

// GetValue is Get for an entry that PutValue stored. One that cannot be decoded is not found.
func GetValue[T any](key Key) (value T, found bool) {
	contents, found := Get(key)
	if !found || gob.NewDecoder(bytes.NewReader(contents)).Decode(&value) != nil {
		return *new(T), false
	}
	return value, true
}

// PutValue is Put for a value that package gob can encode.
func PutValue[T any](key Key, value T) error {
	var contents bytes.Buffer
	if err := gob.NewEncoder(&contents).Encode(value); err != nil {
		return err
	}
	return Put(key, contents.Bytes())
}
