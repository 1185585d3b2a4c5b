#!/bin/sh
# Runs the Maven pinned in .mvn/maven.properties, downloading it on first use.
set -eu

read_property() { sed -n "s/^$1=//p" "$(dirname "$0")/.mvn/maven.properties"; }
version=$(read_property version)
cache=${MAVEN_USER_HOME:-$HOME/.m2}/idgen-maven
home=$cache/apache-maven-$version

if [ ! -x "$home/bin/mvn" ]; then
  mkdir -p "$cache"
  download=$(mktemp -d "$cache/download.XXXXXX")
  trap 'rm -rf "$download"' EXIT
  archive=apache-maven-$version-bin.tar.gz
  echo "Downloading Maven $version" >&2
  if command -v mvn >/dev/null; then
    # By coordinates, so that the user's mirror and proxy apply.
    (cd "$download" && mvn -B -q org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy \
      "-Dartifact=org.apache.maven:apache-maven:$version:tar.gz:bin" "-DoutputDirectory=$download") >&2
  else
    curl -fsSL -o "$download/$archive" "https://archive.apache.org/dist/maven/maven-3/$version/binaries/$archive"
  fi
  if command -v sha512sum >/dev/null; then digest=sha512sum; else digest="shasum -a 512"; fi
  actual=$($digest <"$download/$archive" | cut -d' ' -f1)
  if [ "$actual" != "$(read_property sha512)" ]; then
    echo "$archive has SHA-512 $actual, not the one in .mvn/maven.properties. Check your mirror." >&2
    exit 1
  fi
  tar -xzf "$download/$archive" -C "$download"
  [ -d "$home" ] || mv "$download/apache-maven-$version" "$cache"
  rm -rf "$download"
fi

exec "$home/bin/mvn" "$@"
