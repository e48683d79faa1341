#!/bin/sh
# Run bootstrap.py with the first Python that is new enough.
for python in "${PYTHON:-python3}" python python3.15 python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1; then
        exec "$python" "$(dirname "$0")/bootstrap.py" "$@"
    fi
done
echo "Python 3.11 or newer is needed. Install it, or set PYTHON to its path." >&2
exit 1
