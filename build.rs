//! Signs the code that decides what a search does, so that a run is never continued or merged by
//! a program that would count differently. Node counts of a few probes would be blind to the
//! rules that only deep searches ask.

use std::path::{Path, PathBuf};
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

const SIGNED: [&str; 3] = ["src/puzzles", "src/search", "src/simd"];
const UNSIGNED: [&str; 3] = ["tests.rs", "testing.rs", "drawing.rs"];

fn sign(path: &Path, signature: &mut Xxh3) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths: Vec<PathBuf> = entries.collect::<io::Result<_>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| sign(path, signature));
    }
    let is_code = path.extension().is_some_and(|extension| extension == "rs");
    if is_code && !UNSIGNED.iter().any(|name| path.ends_with(name)) {
        let text = fs::read_to_string(path)?;
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        code.flat_map(str::split_whitespace).for_each(|word| signature.update(word.as_bytes()));
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut signature = Xxh3::new();
    for folder in SIGNED {
        println!("cargo::rerun-if-changed={folder}");
        sign(Path::new(folder), &mut signature)?;
    }
    println!("cargo::rustc-env=SEARCH_SIGNATURE={:016x}", signature.digest());
    Ok(())
}
