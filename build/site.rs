//! Puts the page inside the binary.
//!
//! `./dev` builds the site with Trunk and names it in `PLANSCOPE_SITE`. A release build without that, such as
//! `cargo install`, builds the page here, which takes nothing but the wasm target. Where that fails, and in debug
//! builds, the binary has no page and only `open` and `--format html` are lost.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

pub const TARGET: &str = "wasm32-unknown-unknown";

pub fn embed(out: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=PLANSCOPE_SITE");
    let folders = match env::var_os("PLANSCOPE_SITE") {
        _ if env::var("TARGET")? == TARGET => Vec::new(),
        Some(site) => vec![fs::canonicalize(site)?],
        #[cfg(feature = "build-page")]
        None if env::var("PROFILE")? == "release" => super::page::build(out).unwrap_or_else(|error| {
            println!("cargo::warning=The page is left out, so `open` and `--format html` will not work: {error}");
            Vec::new()
        }),
        None => Vec::new(),
    };
    let mut list = String::from("&[\n");
    for folder in folders {
        if !folder.starts_with(out) {
            println!("cargo::rerun-if-changed={}", folder.display());
        }
        for prefix in ["", "examples/"] {
            let mut files: Vec<_> = fs::read_dir(folder.join(prefix))
                .into_iter()
                .flatten()
                .flatten()
                .filter(|file| file.path().is_file())
                .collect();
            files.sort_by_key(fs::DirEntry::file_name);
            for file in files {
                list += &format!(
                    "({:?}, include_bytes!({:?})),\n",
                    format!("{prefix}{}", file.file_name().display()),
                    file.path()
                );
            }
        }
    }
    Ok(fs::write(out.join("site.rs"), list + "]")?)
}
