#!/bin/sh
# Runs a command where Debian's cron is at hand, and the machine's own jobs are out of its sight.
# The package is unpacked, not installed. /etc, /run, the crontabs and the home folder are scratch
# ones, so nothing is left behind.
set -eu
PATH=$PATH:/usr/sbin:/sbin
[ "$(id -u)" = 0 ] || { echo "cron sets each job's user, so this needs root." >&2; exit 1; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
chown _apt "$scratch" # apt downloads as this user
(cd "$scratch" && apt-get download -qq cron && dpkg-deb --extract cron_*.deb cron)
chown root "$scratch"

mkdir -p "$scratch/home" "$scratch/tmp" "$scratch/etc/pam.d" "$scratch/etc/cron.d"
cp -a /etc/alternatives /etc/ld.so.cache "$scratch/etc"
echo "root:x:0:0::$scratch/home:/bin/sh" >"$scratch/etc/passwd"
printf 'root:x:0:\ncrontab:x:101:\n' >"$scratch/etc/group"
printf '%s required pam_permit.so\n' auth account session >"$scratch/etc/pam.d/cron"

AMNESIA_REAL_CRON=$scratch HOME=$scratch/home TMPDIR=$scratch/tmp \
    PATH=$scratch/cron/usr/bin:$scratch/cron/usr/sbin:$PATH \
    unshare --mount --net --pid --kill-child --mount-proc sh -ec '
        mount --no-mtab --bind "$AMNESIA_REAL_CRON/etc" /etc
        mount --no-mtab -t tmpfs none /run
        mount --no-mtab -t tmpfs none /var/spool
        mkdir -p /var/spool/cron/crontabs
        "$@"' sh "$@"
