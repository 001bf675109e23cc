#!/bin/sh
# Every table and sweep of the thesis under both protocols, into ./replication. Run it again to resume.
# Usage: replicate_thesis.sh [DATASETS]; the default is all 16, which are downloaded if need be.
set -eu
lrml replicate --datasets "${1:-all}" --tables all --protocol both --engine fast --heap 1g --out replication
