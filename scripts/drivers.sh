#!/usr/bin/env bash
# Fetches the test drivers that Debian does not install as such into build/drivers/, each once.
# One that cannot be had is an error when CI=true; otherwise the tests that need it are skipped.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

drivers=$root/build/drivers

# Chromium's SwiftShader and its validation layer, which unlike Debian's sees a write after a write.
fetch_chromium() {
  local folder=$1 libraries=$1/package/usr/lib/chromium
  (cd "$folder" && apt-get download -qq -o APT::Sandbox::User=root chromium-common) &&
    dpkg-deb -x "$folder"/*.deb "$folder/package" &&
    mkdir "$folder/layer" &&
    mv "$libraries"/{libvk_swiftshader.so,vk_swiftshader_icd.json} "$folder" &&
    mv "$libraries/libVkLayer_khronos_validation.so" "$folder/layer" &&
    rm -r "$folder/package" "$folder"/*.deb &&
    cat >"$folder/layer/validation.json" <<'MANIFEST'
{
  "file_format_version": "1.2.0",
  "layer": {
    "name": "VK_LAYER_KHRONOS_validation",
    "type": "GLOBAL",
    "library_path": "./libVkLayer_khronos_validation.so",
    "api_version": "1.4.0",
    "implementation_version": "1",
    "description": "Khronos validation layer, as built for Chromium",
    "instance_extensions": [
      {"name": "VK_EXT_debug_utils", "spec_version": "1"},
      {"name": "VK_EXT_layer_settings", "spec_version": "2"},
      {"name": "VK_EXT_validation_features", "spec_version": "2"}
    ]
  }
}
MANIFEST
}

fetch_lavapipe() { conda_install "$1" 'mesa-lavapipe>=26.2'; }

# fetch NAME: the marker is written last, so an interrupted download starts afresh.
fetch() {
  local folder=$drivers/$1
  [[ ! -e $folder/complete ]] || return 0
  echo "Fetching the $1 test driver into $folder" >&2
  rm -rf "$folder"
  mkdir -p "$folder"
  if "fetch_$1" "$folder" >&2; then
    touch "$folder/complete"
  elif [[ ${CI:-} == true ]]; then
    echo "Cannot fetch the $1 test driver, and CI needs it." >&2
    exit 1
  else
    echo "Cannot fetch the $1 test driver; the tests that need it will be skipped." >&2
  fi
}

fetch chromium
fetch lavapipe
