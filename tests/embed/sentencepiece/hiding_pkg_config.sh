#!/usr/bin/env bash
# pkg-config as on a machine without sentencepiece.
[[ " $* " != *" sentencepiece "* ]] && exec pkg-config "$@"
