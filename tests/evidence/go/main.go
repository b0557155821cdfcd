// Checks a checkpoint, a receipt or an export with Go's sumdb packages, and no code of Holdshort's.
//
//	sumdb-check receipt ledger.pub receipt.json
//	sumdb-check export  ledger.pub export.jsonl [earlier-checkpoint]
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func open(checkpoint []byte, key note.Verifier) tlog.Tree {
	lines := strings.Split(must(note.Open(checkpoint, note.VerifierList(key))).Text, "\n")
	if lines[0] != key.Name() {
		log.Fatal("the checkpoint is another log's")
	}
	return tlog.Tree{N: must(strconv.ParseInt(lines[1], 10, 64)), Hash: must(tlog.ParseHash(lines[2]))}
}

func receipt(text []byte, key note.Verifier) int {
	var receipt struct {
		Records    []json.RawMessage
		Proofs     []tlog.RecordProof
		Checkpoint string
	}
	check(json.Unmarshal(text, &receipt))
	tree := open([]byte(receipt.Checkpoint), key)
	for i, record := range receipt.Records {
		var numbered struct{ Seq int64 }
		check(json.Unmarshal(record, &numbered))
		check(tlog.CheckRecord(receipt.Proofs[i], tree.N, tree.Hash, numbered.Seq, tlog.RecordHash(record)))
	}
	return len(receipt.Records)
}

func export(text []byte, key note.Verifier, earlier []string) int {
	lines := bytes.Split(bytes.TrimSpace(text), []byte("\n"))
	records := lines[:len(lines)-1]
	var last struct{ Checkpoint string }
	check(json.Unmarshal(lines[len(records)], &last))

	var stored []tlog.Hash
	hashes := tlog.HashReaderFunc(func(indexes []int64) (found []tlog.Hash, _ error) {
		for _, index := range indexes {
			found = append(found, stored[index])
		}
		return
	})
	for seq, record := range records {
		stored = append(stored, must(tlog.StoredHashes(int64(seq), record, hashes))...)
	}
	size := int64(len(records))
	tree := open([]byte(last.Checkpoint), key)
	if tree != (tlog.Tree{N: size, Hash: must(tlog.TreeHash(size, hashes))}) {
		log.Fatal("the records are not the checkpoint's")
	}
	for _, path := range earlier {
		old := open(must(os.ReadFile(path)), key)
		check(tlog.CheckTree(must(tlog.ProveTree(size, old.N, hashes)), size, tree.Hash, old.N, old.Hash))
	}
	return len(records)
}

func main() {
	key := must(note.NewVerifier(strings.TrimSpace(string(must(os.ReadFile(os.Args[2]))))))
	text := must(os.ReadFile(os.Args[3]))
	if os.Args[1] == "receipt" {
		fmt.Println(receipt(text, key))
	} else {
		fmt.Println(export(text, key, os.Args[4:]))
	}
}
