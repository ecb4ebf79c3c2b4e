# Sourced by the steps that run Windows programs. It starts a wine of their own, which ends with them.
export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
unset TMPDIR # Debian's wine would look for its server there
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill' EXIT
wine winecfg -v win10 >/dev/null 2>&1 # the services that it starts would keep a pipe open
