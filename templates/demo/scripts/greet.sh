#!/bin/sh
echo "hello from the demo hook" >&2
