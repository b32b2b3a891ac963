# shellcheck shell=bash
# Installs the programs that the tests need. Each function is quick when its program is already there.

tools=${OPAQUE_LSP_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/opaque-lsp-tools}

# Prints the folder of a conda-forge environment, made on first use: conda_environment NAME SPEC...
conda_environment() {
  local name=$1 prefix client
  shift
  prefix=$tools/$name-$(echo "$*" | cksum | cut -d' ' -f1)
  if [[ ! -e $prefix/complete ]]; then
    client=$(type -P micromamba || type -P mamba || type -P conda) || {
      echo "The tests install $* from conda-forge: put micromamba, mamba or conda on PATH." >&2
      return 1
    }
    retry create_environment "$client" "$prefix" "$@" >&2 || return
  fi
  echo "$prefix"
}

create_environment() {
  local client=$1 prefix=$2
  shift 2
  rm -rf "$prefix" &&
    "$client" create --yes --quiet --override-channels --channel conda-forge --prefix "$prefix" "$@" &&
    touch "$prefix/complete"
}

# Downloads fail now and then.
retry() {
  "$@" || { sleep 5 && "$@"; } || { sleep 30 && "$@"; }
}

linters() {
  conda_environment linters actionlint=1.7.12 go-yq=4 lua-language-server=3.17.1 selene=0.29.0 shellcheck=0.11.0 \
    stylua=2.5.2
}

# neovim VERSION
neovim() {
  conda_environment "nvim-$1" "nvim=$1"
}

# Its Node.js also builds the extension.
code_server() {
  conda_environment code-server code-server=4.114.0 nodejs=22
}

rustc_2023() {
  local prefix
  printenv RUSTC_2023 && return
  prefix=$(conda_environment rust-2023 --no-deps rust=1.72.0 "rust-std-$(rustc --print host-tuple)=1.72.0") || return
  echo "$prefix/bin/rustc"
}

# The oldest release that opaque-lsp knows, with its Cargo, std's sources and its proc-macro server.
oldest_rust() {
  conda_environment rust-oldest --no-deps rust=1.85.0 "rust-std-$(rustc --print host-tuple)=1.85.0" rust-src=1.85.0
}

std_sources() {
  local prefix
  printenv RUST_SRC_PATH && return
  prefix=$(conda_environment rust-src --no-deps "rust-src=$(rustc --version | cut -d' ' -f2)") || return
  echo "$prefix/lib/rustlib/src/rust/library"
}

node_modules() {
  local folder=editors/vscode prefix
  prefix=$(code_server) || return
  cmp --silent $folder/package-lock.json $folder/node_modules/installed-lock.json && return
  PATH=$prefix/bin:$PATH retry npm --prefix $folder ci --ignore-scripts --no-audit --no-fund &&
    cp $folder/package-lock.json $folder/node_modules/installed-lock.json
}

# conda-forge has no Chromium.
browser() {
  [[ -n ${CHROMIUM:-} ]] || type -P chromium && return
  if [[ $EUID != 0 ]] || ! type -P apt-get; then
    echo "The VS Code tests need Chromium: put \`chromium\` on PATH, or name a build of it or of Chrome in CHROMIUM." >&2
    return 1
  fi
  retry apt-get update --quiet &&
    DEBIAN_FRONTEND=noninteractive retry apt-get install --quiet --yes --no-install-recommends chromium fonts-dejavu-core
}

# Prints a rust-analyzer: the one that RUST_ANALYZER names, rustup's, or Debian's. conda-forge has none.
rust_analyzer() {
  local prefix=$tools/rust-analyzer
  printenv RUST_ANALYZER && return
  if [[ ! -x $prefix/run ]]; then
    rustup component add rust-analyzer >/dev/null 2>&1 && rustup which rust-analyzer && return
    retry unpack_rust_analyzer "$prefix" >&2 || {
      echo "The Neovim tests run beside rust-analyzer: name one in RUST_ANALYZER." >&2
      return 1
    }
  fi
  echo "$prefix/run"
}

# Unpacked and not installed, since the packages that it comes with conflict with rustup.
unpack_rust_analyzer() (
  rm -rf "$1" && mkdir -p "$1" && cd "$1" || exit
  apt-cache show rust-web-analyzer >/dev/null 2>&1 || apt-get update --quiet || exit
  apt-cache depends --recurse --important rust-web-analyzer |
    grep -E '^(rust-web-analyzer|libstd-rust-web-|libllvm|libz3|libedit|libxml2|libicu|libbsd|libmd0)' |
    xargs apt-get download --quiet || exit
  for package in *.deb; do dpkg -x "$package" . && rm "$package" || exit; done
  printf '#!/bin/sh\nLD_LIBRARY_PATH="%s" exec "%s" "$@"\n' "$1/usr/lib/x86_64-linux-gnu:$1/usr/lib" "$1/usr/bin/rust-analyzer" >run
  sh run --version && chmod +x run
)

install_all() {
  linters && neovim 0.11 && neovim 0.12 && node_modules && rustc_2023 && oldest_rust && std_sources && browser &&
    rust_analyzer
}
