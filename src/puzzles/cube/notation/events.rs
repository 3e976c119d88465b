//! What the World Cubies Association and timers call the puzzles that share the cube's notation.

use crate::domain::notation::Event;

const OWN: [&str; 7] = ["333", "333oh", "333bf", "333fm", "333ft", "3x3", "3x3x3"];
/// `333mbf` and `333mbo` are here because one of their scrambles holds many cubes.
#[rustfmt::skip]
const FOREIGN: [&str; 35] = [
    "222", "444", "555", "666", "777", "444bf", "555bf", "333mbf", "333mbo",
    "2x2", "4x4", "5x5", "6x6", "7x7", "2x2x2", "4x4x4", "5x5x5", "6x6x6", "7x7x7",
    "pyram", "pyra", "pyraminx", "minx", "mega", "megaminx", "kilominx", "skewb", "sq1", "sq-1",
    "square-1", "square1", "clock", "fto", "magic", "mmagic",
];

pub fn event(name: &str) -> Option<Event> {
    let is_in = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    is_in(&OWN).then_some(Event::Own).or_else(|| is_in(&FOREIGN).then_some(Event::Foreign))
}
