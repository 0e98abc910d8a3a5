//! Where the workspace and its build folder are.

use std::env;
use std::path::{Path, PathBuf};

/// The workspace's build folder: `CARGO_TARGET_DIR`, or else `target`.
pub fn target_dir() -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or_else(|| workspace().join("target"), PathBuf::from)
}

pub(crate) fn workspace() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}
