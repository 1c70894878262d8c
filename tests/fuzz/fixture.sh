#!/usr/bin/env bash
# Fills DIR with the home directory that the fuzzers see. It has no repository, so that no git is started.
# shellcheck disable=SC2016  # File contents are meant literally.
set -euo pipefail
mkdir -p "$1"/{.ssh,project/{data,dist,empty,src}}
cd "$1/project"

echo 'made-up private key' >../.ssh/id_ed25519
echo 'DATABASE_PASSWORD=madeUp123' >.env
echo 'bundled' >dist/bundle.js
printf 'id,total\n1,99\n' >data/orders.csv
printf 'notes.txt\nsrc/app.py\n' >notes.txt
echo 'print("app")' | tee src/app.py $'src/-odd\n\xff name' >README.md
printf '#!/bin/sh\nrm -rf "$1"\n. ./run.sh\n' >run.sh
chmod +x run.sh
printf 'clean:\n\trm -rf $(OUT) dist\nagain:\n\t$(MAKE) again\n' >Makefile
echo '{"scripts": {"clean": "rm -rf dist", "test": "npm test"}}' >package.json
ln -sfn .. up
ln -sfn loop loop
