#!/bin/sh
# Double-click to open sixfit on macOS or Linux. Arguments pass through, as in: ./sixfit.command fit table.csv
here=$(dirname "$0")
for python in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null </dev/null; then
        exec "$python" "$here/launcher/launch.py" "$@"
    fi
done
cat "$here/launcher/no-python.txt" >&2
# After a double-click the window would close on the message.
[ -t 0 ] && read -r _
exit 1
