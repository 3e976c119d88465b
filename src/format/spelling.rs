//! Messages for names that are not known.

/// "unknown rule `sprad`; did you mean `spread`?", or the known names if none is near.
pub fn unknown_name<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let mut seen = std::collections::HashSet::new();
    let known: Vec<&str> = known.into_iter().filter(|name| seen.insert(*name)).collect();
    match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("unknown {kind} `{name}`; did you mean `{nearest}`?"),
        None => format!("unknown {kind} `{name}`; expected one of {}", known.join(", ")),
    }
}

/// The known name that takes the fewest edits, if they change at most half of it.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.to_lowercase().chars().take(64).collect();
    let distances = known.into_iter().map(|known| (strsim::osa_distance(&name, known), known));
    distances.filter(|(edits, known)| 2 * edits <= known.len()).min().map(|(_, known)| known)
}
