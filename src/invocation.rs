//! How this program was started, which inside an interpreter is not how its process was.

use std::env;
use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::sync::OnceLock;

/// The command that starts the program, and its arguments.
static WITHIN: OnceLock<(Vec<OsString>, Vec<OsString>)> = OnceLock::new();

pub fn set(restart: Vec<OsString>, arguments: Vec<OsString>) {
    WITHIN.get_or_init(|| (restart, arguments));
}

/// With the program's name first.
pub fn words() -> Vec<OsString> {
    match WITHIN.get() {
        Some((_, arguments)) => [&["prunelab".into()], &arguments[..]].concat(),
        None => env::args_os().collect(),
    }
}

/// Starts this program again.
pub fn restart() -> io::Result<Command> {
    let Some((program, words)) = WITHIN.get().and_then(|within| within.0.split_first()) else {
        return env::current_exe().map(Command::new);
    };
    let mut command = Command::new(program);
    command.args(words);
    Ok(command)
}
