//! Signs code, so that no program takes up what different code has left. Node counts of a few
//! probes would be blind to the rules that only deep searches ask, and to rare entries of a table.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use xxhash_rust::xxh3::Xxh3;

const SIGNATURES: [(&str, &[&str]); 2] = [
    ("SEARCH_SIGNATURE", &["src/domain/general", "src/puzzles", "src/search", "src/simd"]),
    // All that decides where an entry lies, and what it means.
    (
        "TABLE_SIGNATURE",
        &[
            "src/puzzles/cube/tables",
            "src/puzzles/cube/cubies.rs",
            "src/puzzles/cube/layers.rs",
            "src/puzzles/cube/moves.rs",
            "src/puzzles/cube/reference.rs",
            "src/puzzles/cube/symmetry.rs",
            "src/puzzles/tiles/pattern.rs",
            "src/search/hash.rs",
            "src/search/tables",
            "src/simd",
        ],
    ),
];
const UNSIGNED: [&str; 3] = ["tests.rs", "traps.rs", "drawing.rs"];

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
    for (name, paths) in SIGNATURES {
        let mut signature = Xxh3::new();
        for path in paths {
            println!("cargo::rerun-if-changed={path}");
            sign(Path::new(path), &mut signature)?;
        }
        println!("cargo::rustc-env={name}={:016x}", signature.digest());
    }
    let [profile, level] = ["PROFILE", "OPT_LEVEL"].map(|name| env::var(name).unwrap_or_default());
    println!("cargo::rustc-env=BUILD={profile}, opt-level {level}");
    Ok(())
}
